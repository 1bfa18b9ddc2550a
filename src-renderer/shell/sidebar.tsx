import { useIsMutating } from '@tanstack/react-query';
import { Cable, Check, History, LifeBuoy, Stethoscope } from 'lucide-react';
import type { ReactElement } from 'react';
import { useFlow } from '../flow/context.ts';
import { type Stage, stageOf, stepsOf } from '../flow/steps.ts';
import { call } from '../state/bridge.ts';
import { useSession } from '../state/queries.ts';

const STEPS = [
  ['server', 'Server'],
  ['agents', 'Agents'],
  ['review', 'Review'],
  ['finish', 'Finish'],
] as const;

const TOOLS = [
  ['check', 'Check this machine', Stethoscope],
  ['history', 'History', History],
] as const;

export function Sidebar(): ReactElement {
  const { offer, tools } = useSession();
  const { flow, run, dispatch } = useFlow();
  const isWriting = useIsMutating({ mutationKey: ['apply'] }) > 0;
  const current = STEPS.findIndex(([stage]) => stage === stageOf(run.step));
  const product = offer?.product;

  // A step can be returned to, but not skipped to. From Finish, the first step starts afresh.
  function openerOf(stage: Stage): (() => void) | undefined {
    const isFinished = flow.wizard.step.kind === 'finish';
    if (isFinished && stage === 'server') return () => dispatch({ type: 'start-over' });
    const isReached = isFinished ? stage === 'finish' : stepsOf(flow.wizard).some((step) => stageOf(step) === stage);
    return isReached ? () => dispatch({ type: 'return-to', stage }) : undefined;
  }

  return (
    <nav className="sidebar" aria-label="Setup">
      <div className="brand">
        {product?.icon ? (
          <img src={product.icon} alt="" />
        ) : (
          <span className="logo">
            <Cable aria-hidden className="icon" />
          </span>
        )}
        <strong>{product?.name ?? 'Patchbay'}</strong>
      </div>
      <ol className="steps">
        {STEPS.map(([step, label], index) => {
          const open = isWriting || index === current ? undefined : openerOf(step);
          const content = (
            <>
              <span className={index < current ? 'step-mark done' : 'step-mark'}>
                {index < current ? <Check className="icon" role="img" aria-label="Done:" /> : index + 1}
              </span>
              <span className="step-label">{label}</span>
            </>
          );
          return (
            <li key={step} aria-current={index === current ? 'step' : undefined}>
              {open ? (
                <button type="button" className="nav" onClick={open}>
                  {content}
                </button>
              ) : (
                <span className="nav">{content}</span>
              )}
            </li>
          );
        })}
      </ol>
      <div className="tools">
        {tools &&
          TOOLS.map(([tool, label, Icon]) => (
            <button
              key={tool}
              type="button"
              className="nav"
              title={label}
              disabled={isWriting}
              aria-current={run.step.kind === tool ? 'page' : undefined}
              onClick={() => dispatch({ type: 'open-tool', tool })}
            >
              <Icon aria-hidden className="icon" />
              <span className="step-label">{label}</span>
            </button>
          ))}
        {product?.hasSupport && (
          <button
            type="button"
            className="nav"
            title="Get help"
            onClick={() => call('openSupport').catch(() => undefined)}
          >
            <LifeBuoy aria-hidden className="icon" />
            <span className="step-label">Get help</span>
          </button>
        )}
      </div>
    </nav>
  );
}
