import { type CSSProperties, type ReactElement, useLayoutEffect, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import type { SetupProps, SetupResult, SetupTheme } from './setup-props.ts';
import { Boundary } from './shell/boundary.tsx';
import { Shell } from './shell/shell.tsx';
import { useFirstAnswers } from './state/first-answers.ts';
import { Providers } from './state/providers.tsx';
import baseStyles from './styles/base.css?inline';
import computerStyles from './styles/computer.css?inline';
import controlStyles from './styles/controls.css?inline';
import findStyles from './styles/find.css?inline';
import formStyles from './styles/form.css?inline';
import layoutStyles from './styles/layout.css?inline';
import listStyles from './styles/lists.css?inline';
import logoStyles from './styles/logo.css?inline';
import reviewStyles from './styles/review.css?inline';
import serverStyles from './styles/server.css?inline';
import tableStyles from './styles/tables.css?inline';

export type { SetupProps, SetupResult, SetupTheme };

function createShadow(element: HTMLElement): ShadowRoot {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(
    [
      baseStyles,
      controlStyles,
      findStyles,
      formStyles,
      layoutStyles,
      listStyles,
      logoStyles,
      tableStyles,
      reviewStyles,
      computerStyles,
      serverStyles,
    ].join('\n'),
  );
  const shadow = element.attachShadow({ mode: 'open' });
  shadow.adoptedStyleSheets = [sheet];
  return shadow;
}

const FILL: CSSProperties = { display: 'block', height: '100%' };

function Screens(): ReactElement {
  useFirstAnswers();
  const element = useRef<HTMLDivElement>(null);
  const [shadow, setShadow] = useState<ShadowRoot>();
  useLayoutEffect(() => {
    if (element.current) setShadow(element.current.shadowRoot ?? createShadow(element.current));
  }, []);

  const content = (
    <Boundary>
      <Shell />
    </Boundary>
  );
  return (
    <div ref={element} data-patchbay="" style={FILL}>
      {shadow && createPortal(content, shadow)}
    </div>
  );
}

/** The whole wizard. It fills its parent, and lives in a shadow root so that styles leak in neither direction. */
export function Setup(props: SetupProps): ReactElement {
  return (
    <Providers props={props}>
      <Screens />
    </Providers>
  );
}
