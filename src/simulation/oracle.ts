import { seededRandom } from '../math/random.js';
import { Appetite, type Character } from './appetite.js';
import { type Score, Scorecard } from './scorecard.js';

/** Something that the oracle can show: a clip, by what a viewer's taste depends on. */
export interface Offer {
  topic: string;
  action: number;
}

/** It may cut this often, which is as often as the queue's default settings allow. */
export const ORACLE_SLOT_S = 3;

// Four times as many moves add under 0.005 to the mean enjoyment.
const MOVES_PER_SLOT = 50;
const MOST_MOVES = 30_000;
const MOST_OFFERS = 8;
const FIRST_TEMPERATURE = 0.05;
const LONGEST_RUN = 6;
const SCORED_LOOKS_PER_S = 10;

/**
 * The best viewing that simulated annealing finds for a viewer who is fully known, one offer per slot.
 * It needs no opening, may repeat any clip, and ignores how the cuts look, so no policy can expect more.
 */
export function planViewing(
  character: Character,
  offers: Offer[],
  durationS: number,
  movesPerSlot = MOVES_PER_SLOT,
): Offer[] {
  const shortlist = bestOffers(character, offers, durationS);
  const slots = Math.ceil(durationS / ORACLE_SLOT_S);
  const worth = (plan: Offer[]): number => {
    const appetite = new Appetite(character);
    return plan.reduce((sum, { topic, action }) => sum + appetite.watch(topic, action, ORACLE_SLOT_S), 0);
  };
  const random = seededRandom(0);
  const below = (limit: number): number => Math.floor(random.uniform() * limit);

  let current = { plan: Array<Offer>(slots).fill(shortlist[0]!), worth: -Infinity };
  let best = (current = { ...current, worth: worth(current.plan) });
  const moves = Math.min(MOST_MOVES, movesPerSlot * slots);
  for (let move = 0; move < moves; move++) {
    const plan = current.plan.slice();
    const [slot, kind] = [below(slots), random.uniform()];
    const offer = shortlist[below(shortlist.length)]!;
    if (kind < 0.2) plan.fill(offer, slot, slot + 1 + below(LONGEST_RUN));
    else if (kind < 0.6) plan[slot] = offer;
    // Moving a slot shifts all between, and so keeps the rhythm of rests that is already good.
    else plan.splice(below(slots), 0, ...plan.splice(slot, 1));
    const tried = { plan, worth: worth(plan) };
    const temperature = FIRST_TEMPERATURE * (1 - move / moves) ** 2;
    if (tried.worth >= current.worth + temperature * Math.log(random.uniform())) current = tried;
    if (current.worth > best.worth) best = current;
  }
  return best.plan;
}

/** Each topic's best offer, for the topics that are liked most at the start or at the end. */
function bestOffers({ taste }: Character, offers: Offer[], durationS: number): Offer[] {
  const liking = ({ topic, action }: Offer): number =>
    Math.max(taste(topic, action, 0), taste(topic, action, durationS));
  const byTopic = new Map<string, Offer>();
  for (const offer of offers.toSorted((a, b) => liking(b) - liking(a))) {
    if (!byTopic.has(offer.topic)) byTopic.set(offer.topic, offer);
  }
  return [...byTopic.values()].slice(0, MOST_OFFERS);
}

/** Scores the oracle's plan as a session would be scored. */
export function scoreOracle(character: Character, offers: Offer[], durationS: number): Score {
  const plan = planViewing(character, offers, durationS);
  const appetite = new Appetite(character);
  const scorecard = new Scorecard(SCORED_LOOKS_PER_S);
  for (let look = 0; look < Math.round(durationS * SCORED_LOOKS_PER_S); look++) {
    const timeS = look / SCORED_LOOKS_PER_S;
    const offer = plan[Math.floor(timeS / ORACLE_SLOT_S)]!;
    scorecard.add(offer, appetite.watch(offer.topic, offer.action, 1 / SCORED_LOOKS_PER_S));
  }
  return scorecard.score();
}
