import { api } from './api.js';
import { make } from './dom.js';

/** Adds the home's forecast models to a menu. Each value is a file's name, and so ends in .onnx. */
export async function addModelOptions(menu: HTMLSelectElement): Promise<void> {
  menu.append(...(await api<string[]>('models')).map((name) => make('option', { value: name }, name)));
}
