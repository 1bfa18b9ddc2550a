// Warnings to read before confirming. None of them stops the plan.

import type { AgentDefinition } from '../catalog/definition.ts';
import { launchFactsOf } from '../catalog/launch-facts.ts';
import type { ReadHost } from '../host/host.ts';
import type { Location } from '../inventory/locate.ts';
import { keysOf } from '../masking/keys.ts';
import type { Problem } from '../problem.ts';
import { hasSpace } from '../runtimes/windows-shell.ts';
import { describeLimit, type Limits, readLimits, unsupportedLimits, withLimits } from '../servers/limits.ts';
import { withOwnVariablesFor } from '../servers/own-variables.ts';
import { dialectOf } from '../servers/read-entry.ts';
import type { Server } from '../servers/server.ts';

export function serverWarnings(server: Server, project: string | undefined): Problem[] {
  if (keysOf(server).length === 0) return [];
  const hint = 'To keep it out of them, move it to the keychain, or refer to an environment variable.';
  if (project === undefined) {
    return [{ code: 'secret-in-plain-text', message: 'Your key is saved as plain text in these files.', hint }];
  }
  const message = 'A secret would be saved in the project’s files, which are often shared or committed.';
  return [{ code: 'secret-in-project', message, hint }];
}

/** Names the agents that may give up sooner than the server needs, and cannot be told to wait. */
export function startLimitWarnings(agents: readonly AgentDefinition[], seconds: number | undefined): Problem[] {
  if (seconds === undefined) return [];
  const others = agents.filter(({ mcp }) => !mcp?.startLimit?.key && (mcp?.startLimit?.seconds ?? 0) < seconds);
  if (others.length === 0) return [];
  const message = `The start limit of ${seconds} seconds is not written for ${others.map(({ name }) => name).join(', ')}.`;
  return [{ code: 'start-limit-left-out', message, hint: 'No such setting is known there.' }];
}

function clientLeftOut(location: Location, { oauth }: Limits): string[] {
  if (!oauth) return [];
  const kept = readLimits(location, undefined, withLimits(location, undefined, {}, { oauth })).oauth;
  if (!kept) return ['the client id to sign in with'];
  return [
    ...(kept.redirectUri === oauth.redirectUri ? [] : [`the sign-in’s return address (${oauth.redirectUri})`]),
    ...(oauth.scopes && !kept.scopes ? [`the sign-in’s scopes (${oauth.scopes.join(', ')})`] : []),
  ];
}

export function limitWarnings(location: Location, name: string, limits: Limits): Problem[] {
  const { agent } = location;
  const leftOut = unsupportedLimits(location, limits);
  const warnings = [...leftOut.map((limit) => describeLimit(limits, limit)), ...clientLeftOut(location, limits)].map(
    (what): Problem => ({
      code: 'limit-left-out',
      message: `${agent.name} does not get ${what} for ${name}.`,
      hint: 'No such setting is known there. Look for one in the agent itself.',
    }),
  );
  const { seconds = 0, limitsCalls } = agent.mcp?.startLimit ?? {};
  if (!limitsCalls || leftOut.includes('startSeconds') || (limits.startSeconds ?? seconds) >= seconds) return warnings;
  const message = `In ${agent.name}, ${describeLimit(limits, 'startSeconds')} also limits each call of a tool.`;
  return [...warnings, { code: 'limit-also-for-calls', message, hint: 'Raise it there if calls are cut short.' }];
}

export function toolLimitLost(location: Location, name: string, limits: Limits): Problem | undefined {
  const lost = unsupportedLimits(location, limits).filter(
    (limit) => limit === 'blockedTools' || limit === 'allowedTools',
  );
  if (lost.length === 0) return undefined;
  const what = lost.map((limit) => describeLimit(limits, limit)).join(' or ');
  return {
    code: 'tool-limit-lost',
    message: `There is no place for ${what} in ${location.agent.name}, so its model could use every tool of ${name}.`,
    hint: 'Leave this agent out, or go on anyway and switch those tools off in the agent itself.',
  };
}

export function agentWarnings(host: ReadHost, location: Location, server: Server): Problem[] {
  const { name, mcp } = location.agent;
  const warnings: Problem[] = [];
  if (mcp?.caution) warnings.push({ code: 'agent-caution', message: mcp.caution.message, hint: mcp.caution.hint });
  if (mcp?.names && !mcp.names.pattern.test(server.name)) {
    const message = `The name ${server.name} may not work in ${name}.`;
    warnings.push({ code: 'name-may-not-work', message, hint: `Use a name with ${mcp.names.rule}.` });
  }
  const isUnquoted = host.platform === 'win32' && launchFactsOf(mcp).windows === 'unquoted';
  const isQuoted = dialectOf(location).variables?.quotesSpaces;
  if (isUnquoted && server.transport === 'stdio' && [server.command, ...(isQuoted ? [] : server.args)].some(hasSpace)) {
    const message = `On Windows, ${name}’s command line cuts an argument at each space, and this server has such an argument.`;
    warnings.push({ code: 'split-at-space', message, hint: 'Use a value without spaces, or leave this agent out.' });
  }
  return warnings;
}

export function writtenOutWarnings(agent: AgentDefinition, server: Server): Problem[] {
  if (withOwnVariablesFor(agent, server) === server) return [];
  const message = `${agent.name} would fill in the server’s own variable itself, so its value is written into the argument.`;
  return [
    { code: 'variable-written-out', message, hint: 'Other users of this computer can see a command’s arguments.' },
  ];
}

export function hiddenByLocal({ agent, path }: Location, name: string): Problem {
  const message = `You have a private server named ${name} for this project, and ${agent.name} uses that one instead.`;
  return {
    code: 'server-shadowed',
    message,
    hint: `Remove the private one in ${agent.name}.`,
    path,
  };
}
