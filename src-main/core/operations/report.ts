// A report for support, in one call.
import { type Checkup, type CheckupOptions, examine } from '../checkup/checkup.ts';
import { reportJson, reportOf } from '../checkup/report.ts';
import { reportMarkdown } from '../checkup/report-markdown.ts';
import type { ReadHost } from '../host/host.ts';
import { PLAIN_APP } from './wording.ts';

export interface ReportOptions extends CheckupOptions {
  /** A name for it, such as a ticket's number. */
  label?: string;
}

/** None of its forms has a secret or the user's name in it. */
export interface Report {
  checkup: Checkup;
  /** As it is saved, and as the app opens it. */
  json: string;
  markdown: string;
}

export async function makeReport(host: ReadHost, options: ReportOptions = {}): Promise<Report> {
  const checkup = reportOf(host, await examine(host, options), options.label);
  return { checkup, json: reportJson(checkup), markdown: reportMarkdown(checkup, PLAIN_APP.name) };
}
