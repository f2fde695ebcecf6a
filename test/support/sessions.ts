import { locateHome } from '../../src/files/home.js';
import { readSession } from '../../src/session/reader.js';

/** All that a session holds so far. */
export function sessionLog(home, reference = 'last') {
  return readSession(reference, locateHome(home), (session) => {
    const [inputs, outputs] = [[...session.inputs()], [...session.outputs()]];
    return {
      ...session.summary(),
      cuts: session.cuts(),
      notes: session.notes(),
      inputs: (type) => inputs.filter((input) => input.type === type),
      outputs: (type) => outputs.filter((output) => output.type === type),
    };
  });
}
