import type { Home } from '../../../files/home.js';
import { eraseParticipant, planErasure } from '../../../study/erase.js';
import type { Erasure } from '../../messages.js';

/** Unless it is confirmed, it only says what would go. */
export function erase(home: Home, who: string, confirmed: boolean): Erasure {
  return (confirmed ? eraseParticipant : planErasure)(who, home);
}
