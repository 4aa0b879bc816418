// Turns what an app's resource declares into a Content Security Policy and a permissions list.
import type { McpUiHostCapabilities } from '@modelcontextprotocol/ext-apps/app-bridge';
import { asRecord, type JsonObject } from '../../../../core/util/json.js';
import { oneLine } from '../../../../core/util/text.js';
import type { HostFonts } from './host-fonts.js';
import { overlap, parseSource, reaches, sourceText, type CspSource } from './source.js';

const MAX_DOMAINS = 256;
const FIELDS = ['connectDomains', 'resourceDomains', 'frameDomains', 'baseUriDomains'] as const;
const FEATURES = {
  camera: 'camera',
  microphone: 'microphone',
  geolocation: 'geolocation',
  clipboardWrite: 'clipboard-write',
} as const;

export interface PolicyOptions {
  strict: boolean;
  /** The host page's allow-lists, space-separated. Unset, `allowDomains` limits nothing. */
  allowDomains?: string;
  allowPermissions?: string;
  /** The host page's and the sandbox's origins. An app that framed one would escape its CSP. */
  ownOrigins: string[];
  fonts?: Omit<HostFonts, 'css'>;
}

export interface SandboxPolicy {
  enforced: { policy: string; allow: string };
  granted: NonNullable<McpUiHostCapabilities['sandbox']>;
  dropped: { field: string; value: string }[];
}

const words = (list: string): string[] => list.split(/[\s,;]+/).filter(Boolean);

export function buildPolicy(meta: JsonObject, options: PolicyOptions): SandboxPolicy {
  const dropped: SandboxPolicy['dropped'] = [];
  const drop = (field: string, value: unknown): void => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    dropped.push({ field, value: oneLine(String(text), 300) });
  };
  const ceiling =
    options.allowDomains == null
      ? undefined
      : words(options.allowDomains).flatMap((entry) => parseSource(entry) ?? []);

  const isForeign = (source: CspSource): boolean =>
    !options.ownOrigins.some((own) => reaches(source, own));

  const csp: Record<string, string[]> = {};
  const workerImports = new Set<string>();
  for (const field of FIELDS) {
    const declared = [asRecord(meta.csp)[field] ?? []].flat();
    const kept = new Set<string>();
    for (const entry of declared.slice(0, MAX_DOMAINS)) {
      const source = parseSource(entry);
      const usable = (source ? (ceiling ?? [source]) : [])
        .flatMap((limit) => overlap(source!, limit) ?? [])
        .filter((each) => field !== 'frameDomains' || isForeign(each));
      for (const each of usable) {
        kept.add(sourceText(each));
        // A worker whose script comes from the app's own origin would run outside this CSP.
        if (field === 'resourceDomains' && isForeign(each)) workerImports.add(sourceText(each));
      }
      if (!usable.length) drop(field, entry);
    }
    if (declared.length > MAX_DOMAINS) drop(field, `all entries past the first ${MAX_DOMAINS}`);
    csp[field] = [...kept];
  }

  const optedIn = words(options.allowPermissions ?? FEATURES.clipboardWrite);
  const granted = Object.entries(FEATURES).filter(([key, feature]) => {
    if (!asRecord(meta.permissions)[key]) return false;
    if (!optedIn.includes(feature)) drop('permissions', feature);
    return optedIn.includes(feature);
  });

  return {
    enforced: {
      policy: policyText(csp, [...workerImports], options),
      allow: granted.map(([, feature]) => feature).join('; '),
    },
    granted: { csp, permissions: Object.fromEntries(granted.map(([key]) => [key, {}])) },
    dropped,
  };
}

/** The outer iframe's `allow` list, which must be set before the app's own requests are known. */
export const offeredFeatures = (allowPermissions: string | undefined): string =>
  Object.values(FEATURES)
    .filter((feature) => words(allowPermissions ?? FEATURES.clipboardWrite).includes(feature))
    .join('; ');

function policyText(
  csp: Record<string, string[]>,
  workerImports: string[],
  { strict, fonts }: PolicyOptions,
): string {
  const { connectDomains = [], resourceDomains = [], frameDomains = [], baseUriDomains = [] } = csp;
  // These schemes reach no network. `'self'` is never allowed, as it would mean the host page.
  const local = strict ? [] : ['blob:', 'data:'];
  const media = [...(strict ? ['data:'] : local), ...resourceDomains];
  const evaluation = strict ? [] : ["'unsafe-eval'", "'wasm-unsafe-eval'"];
  return Object.entries({
    'default-src': [],
    'script-src': ["'unsafe-inline'", ...evaluation, ...local, ...resourceDomains],
    'style-src': ["'unsafe-inline'", ...local, ...resourceDomains, ...(fonts?.styles ?? [])],
    'img-src': media,
    'media-src': media,
    'font-src': [...local, ...resourceDomains, ...(fonts?.files ?? [])],
    // Browsers check the imports of a module worker against this, and not against `script-src`.
    'worker-src': strict ? [] : [...local, ...workerImports],
    'connect-src': [...local, ...connectDomains],
    'frame-src': frameDomains,
    'base-uri': baseUriDomains,
    'object-src': [],
    'form-action': [],
  })
    .map(([directive, sources]) => `${directive} ${sources.join(' ') || "'none'"}`)
    .join('; ');
}
