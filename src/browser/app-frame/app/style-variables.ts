// The style variables that the MCP Apps specification gives an app, made from the kit's own theme.

const scale = (name: string, steps: Record<string, string | number>): [string, string][] =>
  Object.entries(steps).map(([step, value]) => [`--${name}-${step}`, String(value)]);

/** Each size as a multiple of `--mcp-font-size`, which is the small text of an app. */
const TEXT_SIZES = { xs: 6 / 7, sm: 1, md: 8 / 7, lg: 9 / 7 };
const HEADING_SIZES = { ...TEXT_SIZES, xl: 10 / 7, '2xl': 12 / 7, '3xl': 15 / 7 };

/** All of the specification's variables. `style` is that of an element's `.root`. */
export function styleVariables(style: CSSStyleDeclaration): Record<string, string> {
  // A custom property keeps its `light-dark()`, so these follow the app's colour scheme.
  const token = (name: string): string => style.getPropertyValue(`--_${name}`).trim();
  const [background, text, muted, border] = [
    token('bg'),
    token('text'),
    token('muted'),
    token('border'),
  ];
  const mix = (color: string, percent: number): string =>
    `color-mix(in srgb, ${color} ${percent}%, ${background})`;
  const roles = (shade = (color: string): string => color): Record<string, string> => ({
    info: shade(token('accent')),
    danger: shade(token('danger')),
    success: shade(token('success')),
    warning: shade(token('warning')),
  });
  const fonts = (
    kind: string,
    sizes: Record<string, number>,
    lineHeight: number,
  ): [string, string][] =>
    Object.entries(sizes).flatMap(([step, factor]) =>
      scale(`font-${kind}-${step}`, {
        size: `${Math.round(parseFloat(style.fontSize) * factor)}px`,
        'line-height': lineHeight,
      }),
    );
  const radius = (factor: number): string => `calc(${token('radius')} * ${factor})`;
  const shadow = (size: number): string => `0 ${size}px ${3 * size}px rgb(0 0 0 / 0.12)`;

  const derived = [
    ...scale('color-background', {
      primary: background,
      secondary: token('surface'),
      tertiary: mix(muted, 12),
      inverse: text,
      ghost: 'transparent',
      disabled: mix(muted, 8),
      ...roles((color) => mix(color, 12)),
    }),
    ...scale('color-text', {
      primary: text,
      secondary: muted,
      tertiary: mix(muted, 88),
      inverse: background,
      ghost: muted,
      disabled: mix(muted, 55),
      ...roles(),
      info: token('link'),
    }),
    ...scale('color-border', {
      primary: border,
      secondary: border,
      tertiary: mix(border, 60),
      inverse: text,
      ghost: 'transparent',
      disabled: mix(border, 60),
      ...roles(),
    }),
    ...scale('color-ring', {
      primary: token('accent'),
      secondary: muted,
      inverse: background,
      ...roles(),
    }),
    ...scale('font', { sans: style.fontFamily, mono: token('mono') }),
    ...scale('font-weight', { normal: 400, medium: 500, semibold: 600, bold: 700 }),
    ...fonts('text', TEXT_SIZES, 1.5),
    ...fonts('heading', HEADING_SIZES, 1.25),
    ...scale('border-radius', {
      xs: radius(0.25),
      sm: radius(0.5),
      md: radius(0.75),
      lg: token('radius'),
      xl: radius(1.5),
      full: '9999px',
    }),
    ...scale('border-width', { regular: '1px' }),
    ...scale('shadow', {
      hairline: `0 0 0 1px ${border}`,
      sm: shadow(1),
      md: shadow(3),
      lg: shadow(8),
    }),
  ];
  // A variable that the host page sets under the specification's name overrides ours.
  return Object.fromEntries(
    derived.map(([name, value]) => [name, style.getPropertyValue(name).trim() || value]),
  );
}
