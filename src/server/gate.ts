import type { FastifyInstance } from 'fastify';
import { MAIN_STATION } from '../station/station-spec.js';
import { type Access, type Role, SECURITY_HEADERS } from './access.js';

/** Routes that any station's viewer needs. Every other route is the operator's, also one that is added later. */
const SHARED_ROUTES = /^\/(assets|media)\//;

/** Checks every HTTP request. */
export function addGate(app: FastifyInstance, access: Access, stationNames: () => string[]): void {
  app.addHook('onRequest', async (request, reply) => {
    reply.headers(SECURITY_HEADERS);
    if (!access.isOwnRequest(request.headers))
      return reply.code(403).send('Fovea answers only its own pages.');

    const route = request.routeOptions.url ?? '';
    const { station, token } = request.query as Record<string, unknown>;
    const names = stationNames();
    const name = typeof station === 'string' ? station : MAIN_STATION;
    const role: Role = route === '/' ? `viewer-${name}` : 'operator';
    const isPage = route === '/' || route === '/dashboard';
    const cookie = isPage && access.cookieFor(token, role);
    // The token leaves the address bar, where it would be seen and copied.
    if (cookie)
      return reply
        .header('set-cookie', cookie)
        .redirect(name === MAIN_STATION ? route : withStation(route, name));

    const roles = SHARED_ROUTES.test(route) ? names.map((each): Role => `viewer-${each}`) : [role];
    if (!access.allows(request.headers, roles)) {
      return route === '/health'
        ? reply.send({ ok: true })
        : reply.code(401).send('This page needs its own link, which "fovea play" prints.');
    }
    if (!isPage || names.includes(name)) return;
    if (station === undefined) return reply.redirect(withStation(route, names[0]!));
    return reply.code(404).send(`There is no such station. There are: ${names.join(', ')}.`);
  });
}

function withStation(route: string, station: string): string {
  return `${route}?${new URLSearchParams({ station }).toString()}`;
}
