// Everyday names for ImageNet's animals, which are its classes 0 to 397. A class that is not listed keeps
// ImageNet's own first name, such as "zebra" or "koala".

export const ANIMAL_CLASS_COUNT = 398;

/** Class numbers and ranges. A later entry takes a class from an earlier one. */
export const ANIMAL_GROUPS = `
  fish 0-1 389-397; shark 2-4; ray 5-6; bird 10-20 80-100 127-146; chicken 7-8; eagle 21-22; owl 24
  peacock 84; parrot 87-90; hummingbird 94; toucan 96; duck 97-98; goose 99; swan 100; stork 127-128
  flamingo 130; heron 131-133; pelican 144; penguin 145; salamander 25-29; frog 30-32; turtle 33-37
  lizard 38-48; chameleon 47; crocodile 49-50; dinosaur 51; snake 52-68; spider 70 72-77; kangaroo 104
  coral 108-109; crab 118-121 125; lobster 122-124; dolphin 147-149; seal 150; dog 151-268
  wolf 269-271; wild dog 273-275; fox 277-280; cat 281-285; leopard 288-290; bear 294-295 297
  polar bear 296; beetle 300-307; ladybird 301; insect 308 311-318; dragonfly 319-320; butterfly 321-326
  rabbit 330-332; squirrel 335; horse 339; pig 341-343; cow 345; buffalo 346; sheep 348-349; goat 350
  antelope 351-353; camel 354; weasel 356-359; sloth 364; gibbon 368-369; monkey 370-382; lemur 383-384
  elephant 101 385-386; red panda 387; panda 388`;

export const BIRDS = 'birds 7-24 80-100 127-146';

/**
 * Classes that share the vote when the real thing is in view. They count for it in proportion to the votes
 * of its own classes. ImageNet has no dolphin: one scores as orca, whale and dugong, and a little as shark
 * and sea lion, whereas a real shark gets next to nothing from the mammals.
 */
export const LOOK_ALIKES = 'dolphin 2-6 150 394-395; eagle 23; tiger 282';

/** What DETR's classes are called when it sees these accessories with a person. */
export const ROLES: Record<string, string> = {
  surfer: 'surfboard',
  skier: 'skis',
  snowboarder: 'snowboard',
  skateboarder: 'skateboard',
  cyclist: 'bicycle',
  motorcyclist: 'motorcycle',
  rider: 'horse',
  'tennis player': 'tennis racket',
  'baseball player': 'baseball bat',
  footballer: 'sports ball',
};

/** Reads a table above as each name with its classes. */
export function readGroups(table: string): [name: string, classes: number[]][] {
  return [...table.matchAll(/([a-z][a-z ]*) ([\d -]+)/g)].map(([, name, ranges]) => [
    name!,
    ranges!
      .trim()
      .split(' ')
      .flatMap((range) => {
        const [first, last = first] = range.split('-').map(Number);
        return Array.from({ length: last! - first! + 1 }, (_, index) => first! + index);
      }),
  ]);
}
