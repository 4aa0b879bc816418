import { find } from './dom.ts';

/** Mirrors a group of radio buttons into a data attribute. The style sheets do the rest. */
function mirror(name: string, target: HTMLElement): void {
  const apply = (): void => {
    target.dataset[name] = find<HTMLInputElement>(`[name="${name}"]:checked`).value;
  };
  find(`#${name}-switch`).addEventListener('change', apply);
  apply();
}

export function startSwitches(): void {
  mirror('theme', document.documentElement);
  mirror('brand', find('#branded'));
}
