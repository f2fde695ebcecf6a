// A child process of demo-library.ts, which draws each scene that it is asked for.
import { film } from '../simulation/demo/film.js';
import { answer } from '../files/child.js';

answer(async (file: Parameters<typeof film>[0]) => (await film(file), null));
