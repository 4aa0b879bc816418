import {
  LitElement,
  nothing,
  type CSSResult,
  type CSSResultGroup,
  type CSSResultOrNative,
} from 'lit';
import { Directive, directive, type ChildPart } from 'lit/directive.js';
import { shieldInput, tabStopsIn } from './input-shield.js';
import { windowOf } from './window.js';

const copies = new WeakMap<Document, Map<CSSResultOrNative, CSSStyleSheet>>();

/** A constructed style sheet works only in the document that made it, so each gets a copy. */
function sheetFor(owner: Document, style: CSSResultOrNative): CSSStyleSheet {
  if (owner === document) return 'cssText' in style ? (style as CSSResult).styleSheet! : style;
  const sheets = copies.get(owner) ?? new Map<CSSResultOrNative, CSSStyleSheet>();
  copies.set(owner, sheets);
  let sheet = sheets.get(style);
  if (!sheet) {
    sheets.set(style, (sheet = new (windowOf(owner).CSSStyleSheet)()));
    const parts = 'cssText' in style ? [style] : Array.from(style.cssRules);
    sheet.replaceSync(parts.map(({ cssText }) => cssText).join('\n'));
  }
  return sheet;
}

class AdoptStyles extends Directive {
  #host!: Element;

  override update({ options }: ChildPart, [style]: [CSSResult]): unknown {
    this.#host = options!.host as Element;
    return this.render(style);
  }

  render(style: CSSResult): unknown {
    const { ownerDocument, shadowRoot } = this.#host;
    const sheet = ownerDocument.defaultView && sheetFor(ownerDocument, style);
    const sheets = shadowRoot!.adoptedStyleSheets;
    // Insert the sheet first, so that a subclass's styles still win.
    if (sheet && !sheets.includes(sheet)) sheets.unshift(sheet);
    return nothing;
  }
}

/** A directive that adds styles to the rendering element, so lazy code can bring its own CSS. */
export const adoptStyles = directive(AdoptStyles);

/** A Lit element that also works in a pop-out window, and inside a dialog that traps focus. */
export class StyledElement extends LitElement {
  protected static kitStyles: CSSResult[] = [];

  /** A subclass's `styles` are added to the kit's own, and do not replace them. */
  protected static override finalizeStyles(styles: CSSResultGroup = []): CSSResultOrNative[] {
    return super.finalizeStyles([this.kitStyles, styles]);
  }

  #styledIn: Document | undefined;

  /** Lit 3.3 adopts styles here, which throws in another document. `connectedCallback` does it. */
  protected override createRenderRoot(): ShadowRoot {
    shieldInput(this);
    const { shadowRootOptions } = this.constructor as typeof LitElement;
    return this.shadowRoot ?? this.attachShadow(shadowRootOptions);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    const owner = this.ownerDocument;
    if (owner === this.#styledIn || !owner.defaultView) return;
    this.#styledIn = owner;
    const { elementStyles } = this.constructor as typeof LitElement;
    const root = this.renderRoot as ShadowRoot;
    root.adoptedStyleSheets = elementStyles.map((style) => sheetFor(owner, style));
  }

  /** Focus trap libraries find tab stops by `tabIndex`, and would otherwise skip the element. */
  override get tabIndex(): number {
    return this.hasAttribute('tabindex') || !tabStopsIn(this).length ? super.tabIndex : 0;
  }

  override set tabIndex(index: number) {
    super.tabIndex = index;
  }

  override focus(options?: FocusOptions): void {
    if (this.hasAttribute('tabindex')) super.focus(options);
    else tabStopsIn(this)[0]?.focus(options);
  }

  /** The browser drops adopted style sheets when an element moves to another document. */
  adoptedCallback(): void {
    this.#styledIn = undefined;
  }
}
