import { sessionCaptions } from '../analysis/captions/store.js';
import type { Home } from '../files/home.js';
import { type Digest, digestSession } from './digest.js';
import { findingsOf } from './findings.js';
import type { SeenMoment } from './report/captions-section.js';
import { renderPage } from './report/page.js';
import { type Headline, headlineOf } from './report/verdict-words.js';
import { Scenery } from './scenery.js';
import { selectSessions } from './selection.js';
import { namesStudy } from './study-store.js';

export type { Headline };

export interface ReportOptions {
  /** False leaves out heatmaps, and so every frame of the footage. */
  pictures?: boolean;
  /** Called for several sessions only. `share` is 0..1. */
  onProgress?(share: number): void;
}

export interface Report {
  /** One self-contained page. */
  html: string;
  headline: Headline;
  /** Every session that the page holds data from. Pass these to `noteExport` when it leaves the home. */
  sessionIds: string[];
  viewers: number;
  leftOut: { id: string; reason: string }[];
  /** Files that could not be read. */
  problems: string[];
}

/** `references` are session ids, or one study id. Several sessions of one study are judged as that study. */
export async function makeReport(
  references: readonly string[],
  home: Home,
  options: ReportOptions = {},
): Promise<Report> {
  const { study, sessions, unreadable } = selectSessions(references, home);
  const isJudged = sessions.length > 1 || references.some(namesStudy);
  const scenery = new Scenery(home);
  const problems = unreadable.map(({ reason }) => reason);
  const digests: Digest[] = [];
  for (const [index, session] of sessions.entries()) {
    try {
      digests.push(digestSession(session, home, scenery));
    } catch (error) {
      // One damaged file must not cost a study its report.
      if (!references.some(namesStudy)) throw error;
      problems.push((error as Error).message);
    }
    if (sessions.length > 1) options.onProgress?.((index + 1) / (sessions.length + 1));
  }
  for (const reason of scenery.missing.values()) problems.push(`${reason} Its objects are left out.`);
  let seen: SeenMoment[] = [];
  try {
    seen = digests.flatMap(({ session }) =>
      sessionCaptions(session.id, home).map((one) => ({ ...one, session })),
    );
  } catch (error) {
    problems.push((error as Error).message);
  }

  const findings = findingsOf(digests, isJudged ? study : null);
  const headline = headlineOf(findings);
  const { pictures = true } = options;
  const counted = new Set(findings.counted.map(({ session }) => session));
  return {
    html: await renderPage({ digests, findings, headline, study, scenery, problems, pictures, seen }),
    headline,
    sessionIds: digests.map(({ session }) => session.id),
    viewers: new Set([...counted].map(({ viewer }) => viewer)).size,
    leftOut: sessions
      .filter((session) => !counted.has(session))
      .map(({ id, leftOut }) => ({ id, reason: leftOut ?? 'damaged' })),
    problems,
  };
}
