/** Markup that is already safe. Any other value that goes into `html` is text. */
export class Html {
  constructor(readonly markup: string) {}
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

export function html(pieces: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(
    pieces.map((piece, index) => piece.replace(/\s+/g, ' ') + markupOf(values[index])).join(''),
  );
}

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(markupOf).join('');
  if (content === false || content === null || content === undefined) return '';
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The first cell of each row heads it. A wide table scrolls, by keyboard too. */
export function table(caption: string, heads: Content[], rows: Content[][]): Html {
  const row = ([first, ...rest]: Content[]): Html =>
    html`<tr>
      <th scope="row">${first}</th>
      ${rest.map((cell) => html`<td>${cell}</td>`)}
    </tr>`;
  return html`<div class="scroll" tabindex="0" role="group" aria-label="${caption}">
    <table>
      <thead>
        <tr>
          ${heads.map((head) => html`<th scope="col">${head}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(row)}
      </tbody>
    </table>
  </div>`;
}
