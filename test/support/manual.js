import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';

const read = (path) => readFileSync(path, 'utf8');

/** The pages that the package ships, in a checkout or an installed copy. */
export function pagesIn(root) {
  const docs = readdirSync(join(root, 'docs')).filter((name) => name.endsWith('.md'));
  const names = ['README.md', 'CHANGELOG.md', ...docs.map((name) => `docs/${name}`)];
  return names.map((name) => join(root, name));
}

const anchorsOf = (path) =>
  [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

/** The relative links of these pages that lead to no file or no heading. */
export function brokenLinks(pages) {
  const links = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map((match) => [
      page,
      ...match,
    ]),
  );
  if (!links.length) throw new Error('These pages have no links to check.');
  return links
    .filter(([page, , file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
    })
    .map(([page, link]) => `${page}: ${link}`);
}
