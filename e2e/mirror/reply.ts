// What a part of the mirror answers. A path that it does not know gets `undefined`.
import fs from 'node:fs';

export interface Reply {
  type: string;
  body: string | Buffer;
}

export const json = (value: unknown): Reply => ({ type: 'application/json', body: JSON.stringify(value) });
export const text = (body: string): Reply => ({ type: 'text/plain', body });
export const bytes = (body: Buffer): Reply => ({ type: 'application/octet-stream', body });
export const file = async (name: string): Promise<Reply> => bytes(await fs.promises.readFile(name));
