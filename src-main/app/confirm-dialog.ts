import { type BrowserWindow, dialog, type MessageBoxOptions } from 'electron';
import type { Confirmation } from './options.ts';

const LINES_PER_PAGE = 24;
const LINE_PIECES = /.{1,400}/gsu;

/** A native dialog does not scroll, and a command that was cut off must not be allowed unseen. */
function pagesOf(lines: readonly string[]): string[][] {
  const pieces = lines.flatMap((line) => line.match(LINE_PIECES) ?? ['']);
  const length = Math.max(1, Math.ceil(pieces.length / LINES_PER_PAGE));
  return Array.from({ length }, (_, page) => pieces.slice(page * LINES_PER_PAGE, (page + 1) * LINES_PER_PAGE));
}

/** Enter and Escape both decline, so a key that was meant for the page allows nothing. */
export async function showConfirmation(
  window: BrowserWindow | null,
  { message, lines }: Confirmation,
): Promise<boolean> {
  const pages = pagesOf(lines);
  for (const [index, page] of pages.entries()) {
    const isLast = index === pages.length - 1;
    const ending = isLast ? 'Allow this only if you have just asked for it.' : `Page ${index + 1} of ${pages.length}`;
    const box: MessageBoxOptions = {
      type: 'question',
      message,
      detail: [...page, '', ending].join('\n').trim(),
      buttons: ['Cancel', isLast ? 'Allow' : 'Next'],
      defaultId: 0,
      cancelId: 0,
      noLink: true,
    };
    const { response } = await (window ? dialog.showMessageBox(window, box) : dialog.showMessageBox(box));
    if (response !== 1) return false;
  }
  return true;
}
