import { make } from './dom.js';

const PAGES = {
  Live: '/dashboard',
  Library: '/dashboard/library',
  Sessions: '/dashboard/sessions',
  Studies: '/dashboard/studies',
};

/** Puts the name and the links to the other pages at the start of the page's `<header>`. */
export function addNav(current: keyof typeof PAGES): void {
  const links = Object.entries(PAGES).map(([name, href]) =>
    make('a', { href, ariaCurrent: name === current ? 'page' : null }, name),
  );
  document
    .querySelector('header')!
    .prepend(make('h1', {}, 'Fovea'), make('nav', { ariaLabel: 'Pages' }, ...links));
}
