import { GALLOP, type Gait, Stance, WALK } from './gait.js';
import { type Brush, type Light, oval, placed, WIDTH } from './paint.js';
import { type Act, SCENE_S } from './scene.js';

type DrawAnimal = (brush: Brush, lit: Light, stance: Stance, isCub: boolean) => void;

/** One animal crosses the stage slowly, and never leaves it. */
export function stroll(draw: DrawAnimal, lit: Light, groundY: number, facing: number): Act {
  return (brush, timeS) =>
    stand(brush, draw, lit, WALK, { along: 190 + (590 * timeS) / SCENE_S, groundY, scale: 1.04, facing });
}

/** A mother and her cub run across the stage, back further off, and so on. */
export function chase(draw: DrawAnimal, lit: Light, groundY: number, facing: number): Act {
  const [speed, lapS] = [255, 3.9];
  return (brush, timeS) => {
    for (const lap of [1, 3, 0, 2]) {
      const along = 300 + speed * (timeS - lap * lapS);
      const [size, way] =
        lap % 2 === 1 ? [0.7, { groundY: groundY - 34, facing: -facing }] : [0.88, { groundY, facing }];
      stand(brush, draw, lit, GALLOP, { ...way, along, scale: size });
      stand(brush, draw, lit, GALLOP, { ...way, along: along - 290 * size, scale: size * 0.52 });
    }
  };
}

function stand(
  brush: Brush,
  draw: DrawAnimal,
  lit: Light,
  gait: Gait,
  at: { along: number; groundY: number; scale: number; facing: number },
): void {
  const { along, groundY, scale, facing } = at;
  if (along < -220 * scale || along > WIDTH + 260 * scale) return;
  placed(brush, { x: facing > 0 ? along : WIDTH - along, y: groundY, scale, facing }, () => {
    oval(brush, [5, -1], 150, 10, '#0a183030');
    draw(brush, lit, new Stance(gait, along / scale), scale < 0.5);
  });
}
