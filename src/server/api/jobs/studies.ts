import type { Home } from '../../../files/home.js';
import { createStudy, readStudy, studyIds } from '../../../study/study-store.js';
import type { StudyListing } from '../../messages.js';
import { checkModel } from './models.js';
import { sessionListing } from './sessions.js';

const LISTED_CLIPS = 50;

export function listStudies(home: Home): StudyListing {
  const { sessions } = sessionListing(home);
  const listing: StudyListing = { studies: [], unreadable: [] };
  for (const id of studyIds(home)) {
    try {
      const { clips, ...study } = readStudy(id, home);
      listing.studies.push({
        ...study,
        id,
        clips: clips.slice(0, LISTED_CLIPS),
        clipCount: clips.length,
        sessions: sessions.filter((session) => session.study?.id === id),
      });
    } catch (error) {
      listing.unreadable.push({ id, reason: (error as Error).message });
    }
  }
  return listing;
}

export async function saveStudy(
  home: Home,
  draft: Parameters<typeof createStudy>[0],
): Promise<{ id: string }> {
  checkModel(home, draft.model);
  return { id: await createStudy(draft, home) };
}
