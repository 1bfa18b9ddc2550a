// Looking after the servers that are set up: a server's page, edits, the export, and clearing history.

import { writeFile } from 'node:fs/promises';
import { exportSetup } from '../../../core/operations/export.ts';
import { clearHistory, fail, orThrow, systemFailure } from '../../../core/operations/index.ts';
import type { OneServer } from '../../../core/operations/one-server.ts';
import { readOneServer, revealServer } from '../../../core/operations/one-server.ts';
import { type Context, forDisplay, type Handlers, refuse, requireConfirmation } from '../context.ts';
import { createIdCache } from '../id-cache.ts';
import { draftOfServer, parseValue, patchOfDraft } from './edit-draft.ts';

type Own = 'server' | 'revealServer' | 'chooseEdit' | 'exportSetup' | 'clearHistory';

export function manageHandlers(context: Context): Handlers<Own> {
  const { desktop, machine } = context;
  const { definitions } = context.options;
  const shown = createIdCache<OneServer>(10);
  const kept = createIdCache<string>(50_000);
  return {
    async server({ name, withProject }) {
      const project = withProject ? context.project : undefined;
      const read = await readOneServer(await machine.current(), name, { definitions, project });
      const { detail, main } = read;
      const draft = main && draftOfServer(main.server, main.masked, kept);
      return { ...forDisplay(context, detail), id: shown.add(read), draft };
    },

    async revealServer({ serverId }) {
      const read = shown.get(serverId);
      await requireConfirmation(context, 'Show this server’s settings with their keys?', () => [read.detail.name]);
      return revealServer(read, context.tests);
    },

    async chooseEdit({ serverId, edit }) {
      const server = shown.get(serverId).main?.server ?? refuse('This server cannot be edited.');
      if (edit.kind === 'draft')
        return context.edits.add({ patch: patchOfDraft(server, edit.draft, kept), basis: server });
      // A pasted key often brings a space or a line break along.
      const text = edit.value.trim();
      if (text === '') orThrow(fail('invalid-server', 'There is no new value.', 'Type or paste it.'));
      const named = { [edit.name]: parseValue(text) };
      return context.edits.add({
        patch: server.transport === 'stdio' ? { env: named } : { headers: named },
        meant: server,
      });
    },

    async exportSetup() {
      const { text, ...about } = orThrow(await exportSetup(await machine.current(), { definitions }));
      const path = await desktop.pickSavePath({
        defaultPath: 'setup.json',
        filters: [{ name: 'Set-up file', extensions: ['json'] }],
      });
      if (path === undefined) return undefined;
      await writeFile(path, text).catch((error) => orThrow(systemFailure(error, 'The file could not be saved', path)));
      return forDisplay(context, { ...about, path });
    },

    async clearHistory() {
      await requireConfirmation(context, 'Delete every backup, so that no change can be undone?');
      return forDisplay(context, orThrow(await clearHistory(await machine.current(), { definitions })).kept);
    },
  };
}
