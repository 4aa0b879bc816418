// The tools of one server that its user has switched off.
import type { McpAdapter } from '../../core/adapter.js';
import { McpUiError } from '../../core/errors.js';
import { asString, filterField } from '../../core/util/json.js';
import { quote } from '../../core/util/text.js';
import { matcherFor } from '../../core/util/wildcard.js';
import type { StoredServer } from './records.js';

export type Switches = Pick<StoredServer, 'disabledTools' | 'exceptTools'>;

export function matcherOfOff({ disabledTools, exceptTools }: Switches): (name: string) => boolean {
  const [isCovered, exceptions] = [matcherFor(disabledTools), new Set(exceptTools)];
  return (name) => isCovered(name) && !exceptions.has(name);
}

/** Switching a tool on adds an exception to a wildcard, which still covers other and new tools. */
export function switched(last: Switches, names: string[], isOn: boolean): Required<Switches> {
  const named = new Set(names);
  const disabledTools = last.disabledTools.filter((name) => !named.has(name));
  const exceptTools = (last.exceptTools ?? []).filter((name) => !named.has(name));
  const isCovered = matcherFor(disabledTools);
  if (isOn) exceptTools.push(...names.filter(isCovered));
  else disabledTools.push(...names.filter((name) => !isCovered(name)));
  return { disabledTools, exceptTools };
}

/** Hides and refuses the tools that are off. `withPolicy` has no exceptions to a deny rule. */
export function withSwitches(adapter: McpAdapter, switches: Switches): McpAdapter {
  const isOff = matcherOfOff(switches);
  return {
    ...adapter,
    listTools: async (...request) =>
      filterField(
        await adapter.listTools(...request),
        'tools',
        ({ name }) => !isOff(asString(name) ?? ''),
      ),
    async callTool(params, options) {
      if (!isOff(params.name)) return adapter.callTool(params, options);
      const message = `The user has switched ${quote(params.name)} off on server ${quote(params.server)}.`;
      throw new McpUiError('tool-not-allowed', message, { effect: 'not-sent' });
    },
  };
}
