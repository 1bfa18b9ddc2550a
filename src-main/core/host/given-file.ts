import { fail, type Outcome, succeed } from '../problem.ts';
import { errorCode, type ReadHost } from './host.ts';
import { systemFailure } from './system-failure.ts';

/** The most that a paste, a manifest or a `server.json` may hold. */
export const MAX_SOURCE_BYTES = 1 << 20;

/** A small file that a person named, such as a manifest, a snippet or a report. */
export async function readGivenFile(host: ReadHost, path: string, maxBytes: number): Promise<Outcome<Uint8Array>> {
  try {
    const bytes = await host.files.read(path, maxBytes);
    return bytes ? succeed(bytes) : fail('no-such-file', `There is no file ${path}.`, 'Check its name.', { path });
  } catch (error) {
    const code = errorCode(error);
    if (code === 'EFBIG')
      return fail('too-large', `${path} is larger than ${maxBytes >> 20} MiB.`, 'Check that it is the right file.', {
        path,
      });
    if (code === 'EFTYPE' || code === 'EISDIR')
      return fail('not-a-file', `${path} is not a regular file.`, 'Check its name.', { path });
    return systemFailure(error, `${path} could not be read`, path);
  }
}
