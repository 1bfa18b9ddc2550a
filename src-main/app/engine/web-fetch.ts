// The main thread's network, as a `fetch`.
import type { Network } from './protocol.ts';

const WITHOUT_BODY = [204, 205, 304];

export function fetchThrough(network: Network): (request: Request) => Promise<Response> {
  return async (request) => {
    const { url, method, headers, signal } = request;
    const id = crypto.randomUUID();
    const body = (await request.text()) || undefined;
    signal.throwIfAborted();
    const sent = network.sendRequest(id, { url, method, headers: [...headers], body });
    const end = (): void => void network.endRequest(id).catch(() => undefined);
    signal.addEventListener('abort', end);
    const answer = await sent;
    if ('errorCode' in answer || WITHOUT_BODY.includes(answer.status)) end();
    signal.throwIfAborted();
    if ('errorCode' in answer) throw new TypeError('fetch failed', { cause: { code: answer.errorCode } });
    if (WITHOUT_BODY.includes(answer.status)) return new Response(null, answer);
    const parts = new ReadableStream<Uint8Array>({
      async pull(controller) {
        const part = await network.readAnswer(id);
        signal.throwIfAborted();
        if (part) controller.enqueue(part);
        else controller.close();
      },
      cancel: end,
    });
    return new Response(parts, answer);
  };
}
