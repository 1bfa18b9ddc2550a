// Looking after the servers that are set up: a server's page, edits, the export, and clearing history.

import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ServerView } from '../../../../src-preload/views.ts';
import { type Exported, exportSetup } from '../../../core/operations/export.ts';
import {
  clearHistory,
  fail,
  namedValuesOf,
  orThrow,
  type Problem,
  systemFailure,
} from '../../../core/operations/index.ts';
import { keysInLine, patchForLineKey } from '../../../core/operations/line-keys.ts';
import {
  type OneServer,
  type RevealedEntry,
  readOneServer,
  revealServer,
} from '../../../core/operations/one-server.ts';
import { readServerProjects } from '../../../core/operations/server-projects.ts';
import { forDisplay, refuse, requireConfirmation } from '../context.ts';
import { createIdCache } from '../id-cache.ts';
import { liveOverviewOf } from '../live-overview.ts';
import { newToolsOf } from '../new-tools.ts';
import { keptOf } from '../recipe-views.ts';
import { perMount, request } from '../request.ts';
import { index, serverEdit, text, word } from '../schemas.ts';
import { draftOfServer, parseValue, patchOfDraft } from './edit-draft.ts';
import { isAnotherProduct } from './plan-task.ts';

const shownOf = perMount(() => createIdCache<OneServer>(10));

export const MANAGE_REQUESTS = {
  /** From the overview that the window has. */
  server: request({
    given: { name: text },
    needs: ['tools'],
    async handle(context, { name }): Promise<ServerView> {
      const [host, reading] = await Promise.all([context.machine.current(), liveOverviewOf(context).shown()]);
      const read = await readOneServer(host, reading, name);
      const isForeign = await isAnotherProduct(context, read.detail.name);
      const { inventory } = reading.examination;
      const inProjects = isForeign ? undefined : await readServerProjects(host, inventory, read.detail.name);
      const detail = forDisplay(context, {
        ...read.detail,
        isForeign,
        inProjects,
        newTools: newToolsOf(context, read.detail),
      });
      // A vendor's window edits no server, so it gets none of their values.
      if (await context.offer()) return { ...detail, named: [], keys: isForeign ? [] : detail.keys, data: [] };
      const { main } = read;
      const isEditable = !detail.entries.every(({ plugin }) => plugin);
      const draft = isEditable ? main && draftOfServer(main.server, main.masked, keptOf(context)) : undefined;
      return { ...detail, edit: draft && { serverId: shownOf(context).add(read), draft } };
    },
  }),

  /** What a server's page hides, by the ids of its entries. */
  revealServer: request({
    given: { name: text },
    needs: ['tools', 'own-server'],
    async handle(context, { name }): Promise<Record<string, RevealedEntry>> {
      await requireConfirmation(context, 'Show this server’s settings with their keys?', () => [name]);
      return revealServer(await context.machine.current(), await liveOverviewOf(context).shown(), name);
    },
  }),

  /** Opens one of the folders in a server's `data`. */
  showServerData: request({
    given: { name: text, index },
    needs: ['tools', 'own-server'],
    async handle(context, { name, index }): Promise<void> {
      const read = await readOneServer(await context.machine.current(), await liveOverviewOf(context).shown(), name);
      const { folder, files } = read.detail.data[index] ?? refuse('That data is no longer there.');
      await context.desktop.showInFolder(join(folder, files[0] ?? ''));
    },
  }),

  /** Gives the id of the edit. */
  chooseEdit: request({
    given: { serverId: word, edit: serverEdit },
    needs: ['tools', 'own-server'],
    async handle(context, { serverId, edit }): Promise<string> {
      const server = shownOf(context).get(serverId).main?.server ?? refuse('This server cannot be edited.');
      if (edit.kind === 'draft')
        return context.edits.add({ patch: patchOfDraft(server, edit.draft, keptOf(context)), basis: server });
      // A pasted key often brings a space or a line break along.
      const text = edit.value.trim();
      if (text === '') orThrow(fail('invalid-server', 'There is no new value.', 'Type or paste it.'));
      const inLine = keysInLine(server).find(({ name }) => name === edit.name);
      if (inLine && !Object.hasOwn(namedValuesOf(server), edit.name))
        return context.edits.add({ patch: patchForLineKey(server, inLine, text), basis: server });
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
