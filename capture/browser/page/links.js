// links returns the page's links, with the labels and attributes that mark an unsafe one.
function links() {
  return queryAllRoots('a[href], area[href]').filter((link) => typeof link.href === 'string').map((link) => ({
    address: link.href,
    labels: [link.textContent, link.title, link.ariaLabel ?? '', link.querySelector('img')?.alt ?? ''].map((label) => label.trim().slice(0, 200)),
    marks: [link, ...link.querySelectorAll('i, svg')].flatMap((part) => ['id', 'class', 'data-testid'].map((name) => part.getAttribute(name) ?? '')).join(' '),
    acts: link.matches('[download], [data-confirm], [data-turbo-confirm], [hx-post], [hx-delete], [onclick*="confirm("], :is([data-method], [data-turbo-method]):not([data-method=get i], [data-turbo-method=get i])'),
  }));
}
