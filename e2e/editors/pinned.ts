// The real agents that come from conda-forge, by catalog id. The table of agents in docs/ takes its versions from here.

export interface CondaClient {
  package: string;
  version: string;
}

export const FROM_CONDA = {
  crush: { package: 'crush', version: '0.46.1' },
  vscode: { package: 'code-server', version: '4.114.0' },
  zed: { package: 'zed', version: '0.226.4' },
} satisfies Record<string, CondaClient>;

export type CondaId = keyof typeof FROM_CONDA;
