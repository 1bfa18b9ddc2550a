import type { ComponentProps, ReactElement } from 'react';
import type { TaskRequest } from '../../src-preload/contract.ts';
import { useDispatch } from '../flow/store.ts';

/** Opens the review of a task. Nothing is written until that is confirmed. */
export function ReviewButton({ task, ...button }: ComponentProps<'button'> & { task: TaskRequest }): ReactElement {
  const dispatch = useDispatch();
  return <button type="button" {...button} onClick={() => dispatch({ type: 'review', task })} />;
}
