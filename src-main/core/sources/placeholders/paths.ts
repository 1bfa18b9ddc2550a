// Paths that are nobody's: `/path/to/notes`, `/Users/username/Notes`, `<dir>/server.js`. The whole path is the example.
import type { Span } from '../../formats/text.ts';
import { spanOf } from '../../formats/text.ts';
import { overlaps, type Placeholder, type ServerText, type Surroundings, settingAt } from './placeholder.ts';
import { PATH_NOUN, wordsOf } from './vocabulary.ts';

/** What stands between the signs that join a path to a flag, a mount or a list. A drive keeps its colon. */
const STRETCH = /(?:(?<![A-Za-z])[A-Za-z]:(?=[\\/](?!\/)))?[^=,;:"']+/g;
const PATH_START = /^([A-Za-z]:[\\/]|~[\\/]|\.{0,2}[\\/](?![\\/])|%\w+%[\\/])/;
const PATH_TO =
  /(^|[\\/_-])(path|dir|directory|folder)[\\/_-]to([\\/_-]|$)|^[\\/]?(absolute|full|some|your|my)[\\/_-]path\b|(^|[\\/])your\w*[\\/]|^\/\.{3}\/|[\\/]\.{3}[\\/]/i;
const HOME = /^(?:[A-Za-z]:|\/mnt\/[a-z])?[\\/](?:Users|home)[\\/]([^\\/]+)/i;
const NOBODY = /^(user_?name|user-name|you|yourself|name|my_?(user|name|username)|someone|somebody|example|foo|x+)$/i;
/** Real accounts have these names too. */
const PERHAPS_NOBODY = /^(user|me)$/i;

/** A path may have spaces in it, unless it stands in a line of several words. */
function candidatesIn(text: string, isScript: boolean): Span[] {
  return [...text.matchAll(STRETCH)].flatMap((stretch) => {
    // The path of `file:///notes` starts at its third slash.
    if (stretch[0].startsWith('///')) return [{ ...spanOf(stretch), start: stretch.index + 2 }];
    if (PATH_START.test(stretch[0]) && !isScript && !stretch[0].includes(' -')) return [spanOf(stretch)];
    return [...stretch[0].matchAll(/\S+/g)].map((word) => ({
      start: stretch.index + word.index,
      end: stretch.index + word.index + word[0].length,
    }));
  });
}

function signOf(path: string, inner: readonly string[], home: string): Placeholder['sign'] | undefined {
  if (path.startsWith('//') || /^\d+\//.test(path)) return undefined;
  const namesPath = inner.some((text) => wordsOf(text).some((word) => PATH_NOUN.test(word)));
  if (PATH_TO.test(path) || (namesPath && /[\\/]/.test(path))) return 'marked';
  const [homePath, owner = ''] = HOME.exec(path) ?? [];
  if (homePath?.toLowerCase() === home.toLowerCase() && inner.length === 0) return undefined;
  if (inner.length > 0 && (PATH_START.test(path) || /\.(m?js|py|jar)$/.test(path)) && !/^\/(api|v\d)\//.test(path))
    return 'marked';
  if (NOBODY.test(owner)) return 'marked';
  if (PERHAPS_NOBODY.test(owner)) return 'named';
  // Any other full path may be one on the computer of whoever wrote the instructions.
  return /^([A-Za-z]:[\\/]|\/(?!api\/|v\d\/|dev\/)[^/]+\/)./.test(path) ? 'possible' : undefined;
}

/** `inner` are the examples already found, in order. One that is part of a path makes the path an example. */
export function pathPlaceholders(
  place: ServerText,
  inner: readonly Placeholder[],
  { home }: Surroundings,
): Placeholder[] {
  const { text } = place;
  const sure = inner.filter(({ sign }) => sign !== 'possible');
  // The spaces and colons inside an example must not cut its path in two.
  const flattened = sure.reduce(
    (result, { start, end }) => result.slice(0, start) + '_'.repeat(end - start) + result.slice(end),
    text,
  );
  const isMount = text.includes('type=');
  const seen = new Set<string>();
  return candidatesIn(flattened, place.isScript).flatMap((span): Placeholder[] => {
    const path = text.slice(span.start, span.end);
    if (!/[\\/]|path.to/i.test(path)) return [];
    // The container's side of a mount is right as it is, unless it repeats this computer's side.
    const isTarget = /^(dst|destination|target)$/.test(settingAt(place, span.start)) && isMount;
    const isMountedAt = /^(-v|--volume)($|=)/.test(place.name || text) && text[span.start - 1] === ':';
    if ((isTarget || isMountedAt) && !seen.has(path)) return [];
    const within = sure
      .filter((placeholder) => overlaps(placeholder, span))
      .map(({ start, end }) => text.slice(start, end));
    const sign = signOf(path, within, home);
    if (sign === 'possible' && (place.isInContainer || place.name === 'PATH')) return [];
    if (sign) seen.add(path);
    return sign ? [{ ...span, sign, holds: 'path' }] : [];
  });
}
