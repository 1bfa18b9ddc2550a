import { Cable, Check, FileText, History, LifeBuoy, type LucideIcon, Monitor, Plus } from 'lucide-react';
import type { ReactElement } from 'react';
import { holdsUnwrittenWork, screensOf, stageOf, type Tool, toolOf, type WizardStage } from '../flow/screens.ts';
import { useFlow } from '../flow/store.ts';
import { useBridge } from '../state/bridge.ts';
import { useSession } from '../state/queries.ts';
import { useIsWriting } from '../state/work.ts';
import { useLeaving } from './leaving.tsx';

const STEPS = [
  ['server', 'Server'],
  ['agents', 'Agents'],
  ['review', 'Review'],
  ['finish', 'Finish'],
] as const;

function Steps(): ReactElement {
  const { flow, run, dispatch } = useFlow();
  const isWriting = useIsWriting();
  const current = STEPS.findIndex(([stage]) => !flow.detour && stage === stageOf(run.screen));

  // A step can be returned to, but not skipped to. From Finish, the first step starts afresh.
  function openerOf(stage: WizardStage): (() => void) | undefined {
    const isFinished = flow.wizard.screen.kind === 'finish';
    if (isFinished && stage === 'server') return () => dispatch({ type: 'start-over' });
    const isReached = isFinished
      ? stage === 'finish'
      : screensOf(flow.wizard).some((screen) => stageOf(screen) === stage);
    return isReached ? () => dispatch({ type: 'return-to', stage }) : undefined;
  }

  return (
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
  );
}

interface NavButtonProps {
  label: string;
  icon: LucideIcon;
  isCurrent?: boolean;
  onOpen(): void;
}

function NavButton({ label, icon: Icon, isCurrent, onOpen }: NavButtonProps): ReactElement {
  const isWriting = useIsWriting();
  return (
    <button
      type="button"
      className="nav"
      title={label}
      disabled={isWriting}
      aria-current={isCurrent ? 'page' : undefined}
      onClick={onOpen}
    >
      <Icon aria-hidden className="icon" />
      <span className="step-label">{label}</span>
    </button>
  );
}

export function Sidebar(): ReactElement {
  const { call } = useBridge();
  const { offer, tools } = useSession();
  const { flow } = useFlow();
  const { leave, question } = useLeaving(holdsUnwrittenWork(flow));
  const product = offer?.product;
  const toolButton = (tool: Tool, label: string, icon: LucideIcon): ReactElement => (
    <NavButton
      label={label}
      icon={icon}
      isCurrent={toolOf(flow) === tool}
      onOpen={() => leave({ type: 'open-tool', tool })}
    />
  );
  const computer = toolButton('computer', 'This computer', Monitor);
  const records = (
    <>
      {toolButton('history', 'History', History)}
      {toolButton('reports', 'Reports', FileText)}
    </>
  );
  // Beside This computer, the four steps are shown only while they are under way.
  const isUnderWay = !flow.detour || flow.wizard.behind.length > 0;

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
      {tools && !offer ? (
        <div className="places">
          {computer}
          <NavButton label="Add a server" icon={Plus} onOpen={() => leave({ type: 'open-wizard' })} />
          {isUnderWay && <Steps />}
          {records}
        </div>
      ) : (
        <>
          <Steps />
          <div className="tools">
            {tools && computer}
            {tools && records}
            {product?.hasSupport && (
              <NavButton label="Get help" icon={LifeBuoy} onOpen={() => call('openSupport').catch(() => undefined)} />
            )}
          </div>
        </>
      )}
      {question}
    </nav>
  );
}
