import type { IncomingHttpHeaders } from 'node:http';

const LOOPBACK_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d{1,5})?$/i;

/**
 * Whether a request comes from Fovea's own pages, or from a program on this machine.
 * `Host` stops a site whose name has been pointed at loopback; `Origin` stops one that asks openly.
 */
export function isOwnRequest({ host = '', origin }: IncomingHttpHeaders): boolean {
  return LOOPBACK_HOST.test(host) && (origin === undefined || origin === `http://${host.toLowerCase()}`);
}

/** Other sites may not frame the pages or embed the media, and the pages load nothing from elsewhere. */
export const SECURITY_HEADERS = {
  'content-security-policy':
    "default-src 'self'; img-src 'self' data:; media-src blob:; frame-ancestors 'self'; base-uri 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'cross-origin-opener-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};
