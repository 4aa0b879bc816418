import { expect } from '@open-wc/testing';
import { mountForm } from './support/catalogs.js';
import { $, $$, textOf, until } from './support/page.js';

/** The text as the list, the description and a field's help each show it. */
async function shown(description) {
  const schema = { type: 'object', properties: { p: { type: 'string', description } } };
  const catalog = await mountForm(schema, { description });
  await until(() => $(catalog, '.markdown'));
  const { summary } = catalog.catalog.resolve('t');
  const texts = [summary, textOf($(catalog, '.markdown')), textOf($(catalog, 'form .help'))];
  return { catalog, texts };
}

describe('a description', () => {
  for (const text of [
    "Match '**/*.ext' or '**/*.md'",
    "Match '*.js', '*.ts'",
    'Read "~/notes" or "~/notes/old"',
    'Strip /* code */ and /* more */',
    'Skip __init__.py',
    'Compute 2*3*4',
    'Use "*" for all or "*" for none',
    'Call items[0](x)',
    String.raw`Match \d+\.\d+ under \\host\share`,
    String.raw`^\d+\.\d+\*$`,
    String.raw`Skip C:\_build and \<word\>`,
    'Match *test* or _id_',
    '[path]: required',
    'A lone ` stays, as do &unknown; and AT&T',
  ]) {
    it(`keeps every character of ${text}`, async () => {
      expect((await shown(text)).texts).to.eql([text, text, text]);
    });
  }

  for (const text of [
    '> 0',
    '<owner>/<repo>',
    '- for stdin',
    '# of rows',
    '>= 5\nor none',
    '# of rows\nto skip',
  ]) {
    it(`keeps the first character of the parameter ${JSON.stringify(text)}`, async () => {
      const [, described, help] = (await shown(text)).texts;
      for (const each of [described, help]) expect(each).to.include(text.split('\n')[0]);
    });
  }

  it('keeps the numbers of a list, and the cells beyond the header of a table', async () => {
    const { catalog } = await shown('0. off\n5. loud\n\n| mode |\n| - |\n| a | b |');
    const drawn = $(catalog, '.markdown');
    expect([...drawn.querySelectorAll('li')].map(({ value }) => value)).to.eql([0, 5]);
    expect(textOf(drawn)).to.include('a | b');
  });

  it('decodes entities, and leaves code as it is', async () => {
    const { texts } = await shown('One &mdash; two &#8594; &#x1F600; `**/*.ts` and `&amp;`');
    expect(texts).to.eql(Array(3).fill('One — two → 😀 **/*.ts and &amp;'));
  });

  it('still draws emphasis', async () => {
    const { catalog, texts } = await shown('**Note:** a *very small* (**big**) 是**重要**的');
    expect(texts).to.eql(Array(3).fill('Note: a very small (big) 是重要的'));
    const marked = $(catalog, '.markdown').querySelectorAll('strong, em');
    expect([...marked].map(textOf)).to.eql(['Note:', 'very small', 'big', '重要']);
  });

  it('is plain text when it has thousands of lines', async () => {
    const { catalog } = await shown('1. a\n'.repeat(19_800));
    $$(catalog, 'button')
      .find((each) => /show (all|more)/i.test(textOf(each)))
      .click();
    await until(() => textOf($(catalog, '.markdown')).length > 90_000);
    expect($$(catalog, '.markdown li').length).to.equal(0);
  });
});
