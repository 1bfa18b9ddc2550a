// Looking after the servers that are set up: a server's page, edits, the export, and clearing history.

import { writeFile } from 'node:fs/promises';
import * as z from 'zod/mini';
import type { ServerView } from '../../../../src-preload/views.ts';
import type { Exported } from '../../../core/operations/export.ts';
import { exportSetup } from '../../../core/operations/export.ts';
import type { Problem } from '../../../core/operations/index.ts';
import { clearHistory, fail, orThrow, systemFailure } from '../../../core/operations/index.ts';
import type { OneServer, RevealedServer } from '../../../core/operations/one-server.ts';
import { readOneServer, revealServer } from '../../../core/operations/one-server.ts';
import { forDisplay, refuse, requireConfirmation } from '../context.ts';
import { createIdCache } from '../id-cache.ts';
import { perMount, request } from '../request.ts';
import { serverEdit, text, word } from '../schemas.ts';
import { draftOfServer, parseValue, patchOfDraft } from './edit-draft.ts';

const shownOf = perMount(() => createIdCache<OneServer>(10));
const keptOf = perMount(() => createIdCache<string>(50_000));

export const MANAGE_REQUESTS = {
  server: request({
    given: { name: text, withProject: z.boolean() },
    needs: ['tools', 'own-server'],
    async handle(context, { name, withProject }): Promise<ServerView> {
      const project = withProject ? context.project : undefined;
      const read = await readOneServer(await context.machine.current(), name, {
        definitions: context.options.definitions,
        project,
      });
      const { detail, main } = read;
      const draft = main && draftOfServer(main.server, main.masked, keptOf(context));
      return { ...forDisplay(context, detail), id: shownOf(context).add(read), draft };
    },
  }),

  /** What the page of that id hides. */
  revealServer: request({
    given: { serverId: word },
    needs: ['tools', 'own-server'],
    async handle(context, { serverId }): Promise<RevealedServer> {
      const read = shownOf(context).get(serverId);
      await requireConfirmation(context, 'Show this server’s settings with their keys?', () => [read.detail.name]);
      return revealServer(read, context.tests);
    },
  }),

  /** Gives the id of the edit. */
  chooseEdit: request({
    given: {
      serverId: word,
      edit: serverEdit,
    },
    needs: ['tools', 'own-server'],
    async handle(context, { serverId, edit }): Promise<string> {
      const server = shownOf(context).get(serverId).main?.server ?? refuse('This server cannot be edited.');
      if (edit.kind === 'draft')
        return context.edits.add({ patch: patchOfDraft(server, edit.draft, keptOf(context)), basis: server });
      // A pasted key often brings a space or a line break along.
      const text = edit.value.trim();
      if (text === '') orThrow(fail('invalid-server', 'There is no new value.', 'Type or paste it.'));
      const named = { [edit.name]: parseValue(text) };
      return context.edits.add({
        patch: server.transport === 'stdio' ? { env: named } : { headers: named },
        meant: server,
      });
    },
  }),

  exportSetup: request({
    needs: ['tools', 'own-server'],
    async handle(context): Promise<(Omit<Exported, 'text'> & { path: string }) | undefined> {
      const { text, ...about } = orThrow(await exportSetup(await context.machine.current(), context.options));
      const path = await context.desktop.pickSavePath({
        defaultPath: 'setup.json',
        filters: [{ name: 'Set-up file', extensions: ['json'] }],
      });
      if (path === undefined) return undefined;
      await writeFile(path, text).catch((error) => orThrow(systemFailure(error, 'The file could not be saved', path)));
      return forDisplay(context, { ...about, path });
    },
  }),

  /** Gives what had to be kept. */
  clearHistory: request({
    needs: ['tools'],
    writes: true,
    async handle(context): Promise<Problem[]> {
      await requireConfirmation(context, 'Delete every backup, so that no change can be undone?');
      return forDisplay(context, orThrow(await clearHistory(await context.machine.current(), context.options)).kept);
    },
  }),
};
