import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { readSettings, TOKENIZER_FILE } from './model-files.js';

export interface PlacedToken {
  id: number;
  /** Where it lies in the text. Of the tokens that share a character, all but the first are empty. */
  start: number;
  end: number;
}

/** A byte-level tokenizer in which text stays text: no spelling gives a control token. */
export class ByteTokenizer {
  private constructor(
    private readonly plain: Tokenizer,
    private readonly controls: Map<string, number>,
    /** Ids that stand for no text. */
    readonly controlIds: ReadonlySet<number> = new Set(controls.values()),
  ) {}

  static async open(folder: string): Promise<ByteTokenizer> {
    const settings = await readSettings(join(folder, TOKENIZER_FILE));
    const added = (settings.added_tokens ?? []) as { content: string; id: number }[];
    return new ByteTokenizer(
      new Tokenizer(
        { ...settings, added_tokens: [], post_processor: null },
        { clean_up_tokenization_spaces: false },
      ),
      new Map(added.map(({ content, id }) => [content, id])),
    );
  }

  control(...names: string[]): number {
    const id = names.map((name) => this.controls.get(name)).find((found) => found !== undefined);
    if (id === undefined)
      throw new Error(`The model's tokenizer has no ${names[0]}, so it is another kind of model.`);
    return id;
  }

  encode(text: string): number[] {
    return this.plain.encode(this.spellable(text)).ids;
  }

  place(text: string): PlacedToken[] {
    const { ids, tokens }: { ids: number[]; tokens: string[] } = this.plain.encode(this.spellable(text));
    let [end, bytesAhead] = [0, 0];
    return ids.map((id, at) => {
      const start = end;
      // A token is written with one letter for each of its bytes.
      bytesAhead += tokens[at]!.length;
      while (bytesAhead > 0 && end < text.length) {
        const character = String.fromCodePoint(text.codePointAt(end)!);
        bytesAhead -= Buffer.byteLength(this.spellable(character));
        end += character.length;
      }
      return { id, start, end };
    });
  }

  decode(ids: number[]): string {
    const words = ids.filter((id) => !this.controlIds.has(id));
    return words.length > 0 ? this.plain.decode(words) : '';
  }

  /** Vocabularies leave out the bytes of control characters and of unassigned planes. */
  private spellable(text: string): string {
    return text.replace(/[^\P{Cc}\n\t]|[\u{40000}-\u{10ffff}]/gu, ' ');
  }
}
