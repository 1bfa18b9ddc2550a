import type { AgentDefinition } from '../../catalog/definition.ts';
import type { ReadHost } from '../../host/host.ts';
import type { LedgerFile } from '../ledger-file.ts';
import type { ChangeRecord } from '../record.ts';

/** Turns the records of one earlier format into today's. Lists of records are oldest first. */
export interface Migration {
  /** Parses one stored record. Undefined when it is damaged. */
  parse(id: string, data: unknown): ChangeRecord | undefined;
  /** Fills in what only all the records together can tell. */
  complete(records: readonly ChangeRecord[], agents: readonly AgentDefinition[]): ChangeRecord[];
  /** Merges the records of one settings file into its ledger file. */
  intoLedger(
    host: ReadHost,
    ledgerFile: LedgerFile,
    records: readonly ChangeRecord[],
    agents: readonly AgentDefinition[],
  ): Promise<LedgerFile>;
}
