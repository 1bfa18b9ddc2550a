// Opening a report needs its schema, which nothing else should pay for.
import type { Checkup } from '../checkup/checkup.ts';
import { MAX_REPORT_BYTES, parseReport } from '../checkup/report-schema.ts';
import { readGivenFile } from '../host/given-file.ts';
import type { ReadHost } from '../host/host.ts';
import type { Outcome } from '../problem.ts';

export async function readReportFile(host: ReadHost, path: string): Promise<Outcome<Checkup>> {
  const bytes = await readGivenFile(host, path, MAX_REPORT_BYTES);
  return bytes.ok ? parseReport(bytes.value) : bytes;
}
