// Answers an app's requests to the host page and to its own MCP server, under tool visibility.
import type {
  BaseContext,
  CallToolRequest,
  CallToolResult,
  Progress,
} from '@modelcontextprotocol/client';
import type { AppBridge } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { ToolMap } from '../../../../core/cache/list-loader.js';
import type { FrameHandlers } from '../../../../core/call/handlers.js';
import { wrapInputs, type Answer } from '../../../../core/call/input.js';
import { callWithConsent } from '../../../../core/call/send.js';
import { toolsOf } from '../../../../core/call/target.js';
import { cleanItem, cleanMeta } from '../../../../core/clean.js';
import {
  INTERNAL_ERROR,
  METHOD_NOT_FOUND,
  McpUiError,
  errorFor,
  toPublicError,
  toUiError,
} from '../../../../core/errors.js';
import {
  LIST_TIMEOUT_MS,
  MAX_APP_CALLS_IN_FLIGHT,
  READ_TIMEOUT_MS,
} from '../../../../core/limits.js';
import { OPERATIONS, perform } from '../../../../core/operations.js';
import { isVisibleTo } from '../../../../core/tool-meta.js';
import { abortable, withTimeout } from '../../../../core/util/async.js';
import {
  asArray,
  asRecord,
  isRecord,
  withoutNulls,
  type JsonObject,
} from '../../../../core/util/json.js';
import { quote } from '../../../../core/util/text.js';
import { callEvents } from '../../events.js';
import { portableTool } from '../host-context.js';
import type { FromPrelude } from '../sandbox/messages.js';
import type { AppHost } from './app-host.js';
import { download, openLink } from './outbound.js';
import { withObjectContent } from './structured-content.js';

const INVALID_PARAMS = -32602;
const REFUSED = -32000;
/** Apps on ext-apps 2.2 time out after 60 s without progress, and a user may take longer. */
const KEEP_ALIVE_MS = 10_000;

class RpcError extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly data?: unknown,
  ) {
    super(message);
  }
}

/** ext-apps 2.2 cancels an app's slow request, and gives its timeout error as the reason. */
const hasTimedOut = ({ reason }: AbortSignal): boolean =>
  typeof reason === 'string' && /timed out|timeout/i.test(reason);

export class AppRequests {
  readonly #host: AppHost;
  readonly #closed = new AbortController();
  #inFlight = 0;

  constructor(bridge: AppBridge, host: AppHost, hasGesture: () => boolean) {
    this.#host = host;
    const { adapter, server } = host.target;
    const served =
      <P, R>(work: (params: P, signal: AbortSignal, context: BaseContext) => Promise<R>) =>
      (params: P, context: BaseContext): Promise<R> => {
        const { signal } = context.mcpReq;
        return this.#serve(signal, () => work(params, signal, context));
      };
    const fromServer = async (
      field: string,
      signal: AbortSignal,
      ask: (signal: AbortSignal) => Promise<unknown>,
    ): Promise<never> => {
      const result = withoutNulls(
        asRecord(await withTimeout(READ_TIMEOUT_MS, 'The server', signal, ask)),
      );
      return {
        ...result,
        [field]: asArray(result[field]).filter(isRecord).map(cleanItem),
      } as never;
    };

    bridge.oncalltool = served(async (params, signal, context) =>
      withObjectContent(await this.#callTool(params, signal, context)),
    );
    bridge.setRequestHandler(
      'tools/list',
      served(async (_, signal) => {
        const tools = [...(await this.#tools(signal)).values()];
        return { tools: tools.filter((tool) => isVisibleTo('app', tool)).map(portableTool) };
      }),
    );
    bridge.onreadresource = served(({ uri }, signal) =>
      fromServer('contents', signal, (deadline) =>
        adapter.readResource({ server, uri }, { signal: deadline }),
      ),
    );
    const list = (name: 'listResources' | 'listResourceTemplates') =>
      served((params: { cursor?: string } | undefined, signal) =>
        fromServer(OPERATIONS[name].listField, signal, (deadline) =>
          perform(adapter, name, { server, cursor: params?.cursor }, { signal: deadline }),
        ),
      );
    bridge.onlistresources = list('listResources');
    bridge.onlistresourcetemplates = list('listResourceTemplates');

    bridge.onrequestdisplaymode = served(async ({ mode }, signal) => {
      const declared = bridge.getAppCapabilities()?.availableDisplayModes;
      return { mode: await host.requestDisplayMode(mode, declared, hasGesture(), signal) };
    });
    bridge.onopenlink = served((params, signal) => openLink(host, params, signal));
    bridge.ondownloadfile = served((params, signal) => download(host, params, signal));
    bridge.onmessage = served(async (params, signal) => {
      const handlers = this.#handlers('message');
      // `ui/message` starts a model turn, so it needs a user gesture in the app, or consent.
      const request = { kind: 'message', server, content: params.content } as const;
      const isAllowed = hasGesture() || (await host.frame.dialogs.approve(request, signal));
      return isAllowed ? asRecord(await handlers.message(params)) : { isError: true };
    });
    bridge.onupdatemodelcontext = served(async (params) => {
      await this.#handlers('updateModelContext').updateModelContext(params);
      return {};
    });
    bridge.oncreatesamplingmessage = served(async (params, signal) =>
      this.#handlers('createMessage').createMessage(params, { server, signal }),
    );
    bridge.onsetviewstate = served(async ({ state }) => {
      // The host page would store this view state under the frame's new tool call.
      if (!host.call()) throw new RpcError(REFUSED, 'The frame has moved on to another call.');
      const { canSaveViewState, handlers } = host.frame.settings;
      if (!canSaveViewState) throw new RpcError(METHOD_NOT_FOUND, 'Method not found');
      host.onCallEvent({ type: 'saveState' });
      await handlers.saveViewState?.(state);
      host.onCallEvent({ type: 'viewState', value: state });
      return {};
    });
  }

  handleClick(click: Extract<FromPrelude, { type: 'link' | 'file' }>): void {
    const { signal } = this.#closed;
    const work = (): Promise<unknown> => {
      if (click.type === 'link') return openLink(this.#host, { url: click.url }, signal);
      const uri = `file:///${encodeURIComponent(click.name)}`;
      const resource = { uri, mimeType: click.mimeType, blob: click.base64 };
      return download(this.#host, { contents: [{ type: 'resource', resource }] }, signal);
    };
    // A link click is not a JSON-RPC request, so it gets no reply. `#serve` reports any failure.
    this.#serve(signal, work).catch(() => {});
  }

  get isBusy(): boolean {
    return this.#inFlight > 0;
  }

  close(): void {
    this.#closed.abort();
  }

  /** Limits concurrent requests. The host page gets a whole error, the app only its public part. */
  async #serve<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    try {
      if (++this.#inFlight > MAX_APP_CALLS_IN_FLIGHT) {
        const message = `The app has more than ${MAX_APP_CALLS_IN_FLIGHT} calls in flight (limit-exceeded).`;
        throw new McpUiError('limit-exceeded', message);
      }
      return await abortable(work(), signal);
    } catch (error) {
      if (hasTimedOut(signal))
        this.#host.onRequestFailure(
          errorFor('timeout', 'The app has stopped waiting for an answer.'),
        );
      if (signal.aborted || error instanceof RpcError) throw error;
      const { code, message, rpcCode } = toPublicError(error);
      this.#host.onRequestFailure(toUiError(error));
      const fallback = { 'adapter-failed': INTERNAL_ERROR, 'tool-not-allowed': INVALID_PARAMS }[
        code as string
      ];
      throw new RpcError(rpcCode ?? fallback ?? REFUSED, message, { code });
    } finally {
      this.#inFlight--;
    }
  }

  #handlers<K extends keyof FrameHandlers>(name: K): Pick<Required<FrameHandlers>, K> {
    const { handlers } = this.#host.frame.settings;
    if (!handlers[name]) throw new RpcError(METHOD_NOT_FOUND, 'Method not found');
    return handlers as Required<FrameHandlers>;
  }

  #tools(signal: AbortSignal): Promise<ToolMap> {
    const { adapter, server } = this.#host.target;
    return withTimeout(LIST_TIMEOUT_MS, 'The server', signal, (deadline) =>
      toolsOf(adapter, server, { signal: deadline, holder: this.#host.frame.settings.holder }),
    );
  }

  async #callTool(
    { name, arguments: args = {} }: CallToolRequest['params'],
    signal: AbortSignal,
    { mcpReq }: BaseContext,
  ): Promise<CallToolResult> {
    const host = this.#host;
    const { adapter, server } = host.target;
    const tool = (await this.#tools(signal)).get(name);
    // One answer for a hidden tool and a missing one, so that an app cannot probe for names.
    if (!tool || !isVisibleTo('app', tool)) {
      throw new McpUiError('tool-not-allowed', `The app may not call ${quote(name)}.`);
    }
    const progressToken = mcpReq._meta?.progressToken;
    let reached = 0;
    const onProgress = (progress: Progress): void => {
      if (progressToken === undefined || signal.aborted) return;
      reached = Number(progress.progress) || reached;
      const params: JsonObject = { ...withoutNulls(progress), progressToken };
      mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {});
    };
    async function keepingAlive<T>(ask: () => Answer<T>): Promise<T> {
      const answer = ask();
      // MCP requires progress to rise. A tiny step stays below the tool's next real report.
      const timer = setInterval(() => onProgress({ progress: reached + 1e-9 }), KEEP_ALIVE_MS);
      return abortable(answer, signal).finally(() => clearInterval(timer));
    }
    const { settings, dialogs } = host.frame;
    const _meta = cleanMeta(mcpReq._meta);
    return callWithConsent(
      { server, name, arguments: args, ...(_meta && { _meta }), caller: 'app' },
      {
        adapter,
        tool,
        options: { signal, onProgress },
        confirm: settings.confirm,
        ...callEvents(host.emit),
        approve: (request) => keepingAlive(() => dialogs.approve(request, signal)),
        inputs: wrapInputs(dialogs.inputsFor({ server, name }), keepingAlive),
      },
    );
  }
}
