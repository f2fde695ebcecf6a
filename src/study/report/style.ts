export const STYLE = `
:root {
  color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums;
  --page: #f1f3f6; --card: #fff; --ink: #18212e; --quiet: #566375; --line: #dde2e9; --alarm: #fff0d6;
  --good: #136f3a; --bad: #b3261e; --light: #7c8898;
  --c0: #1769c4; --c1: #b85c00; --c2: #12857a; --c3: #a23ba8; --c4: #7d7a00; --c5: #c9384f; --c6: #5a4fd0; --c7: #7a5540;
  color: var(--ink); background: var(--page);
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0b1018; --card: #141c28; --ink: #e8edf4; --quiet: #9aa8ba; --line: #283445; --alarm: #3d2c10;
    --good: #7fe0a3; --bad: #ffa297; --light: #8794a6;
    --c0: #6cb4ff; --c1: #ffb454; --c2: #4fd6c4; --c3: #e39af0; --c4: #d6d45a; --c5: #ff8798; --c6: #aaa2ff; --c7: #cfa88f;
  }
}
${Array.from({ length: 8 }, (_, index) => `.c${index} { --own: var(--c${index}); }`).join('\n')}
.attention { --own: var(--c0); } .corrected { --own: var(--c2); } .raw, .light { --own: var(--light); }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 1.2rem 1.2rem 3rem; max-width: 76rem; overflow-wrap: anywhere; }
header { display: flex; flex-wrap: wrap; align-items: end; justify-content: space-between; gap: .3rem 2rem; }
nav { display: flex; flex-wrap: wrap; gap: .2rem 1.1rem; }
a { color: var(--c0); }
nav a, th a { text-decoration: none; }
h1 { margin: 0; font-size: 1.5rem; line-height: 1.25; }
h2 { margin: 2.4rem 0 .2rem; font-size: 1.3rem; }
h3 { margin: 0; font-size: 1.1rem; }
h4 { margin: 1.4rem 0 0; font-size: 1rem; }
h5 { margin: .6rem 0 0; font-size: .95rem; } h5 span { font-weight: 400; }
p { margin: .3rem 0; }
small, .note, .legend span, .ends, figcaption, summary span { color: var(--quiet); font-size: .87rem; font-weight: 400; }
.brand { margin: 0; color: var(--quiet); font-size: .75rem; font-weight: 600; letter-spacing: .08em; text-transform: uppercase; }
.card { margin: .9rem 0; padding: 1.1rem 1.4rem; border: 1px solid var(--line); border-radius: 12px; background: var(--card); }
.verdict { --own: var(--c0); border-top: 5px solid var(--own); }
.verdict.won { --own: var(--good); } .verdict.close { --own: var(--c1); }
.verdict h2 { margin: 0; color: var(--own); font-size: 2.1rem; line-height: 1.2; }
.detail, .answer { max-width: 60rem; font-size: 1.1rem; }
.verdict dl { padding-top: .8rem; border-top: 1px solid var(--line); margin: .4rem 0 0; }
dl { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); gap: .9rem 2rem; }
dt { font-weight: 600; } dd { margin: 0; font-size: .93rem; } dd p { margin: 0; }
.warning { margin: 0 0 .6rem; padding: .35rem .8rem; border-radius: 6px; background: var(--alarm); }
.tag { padding: .1rem .55rem; border: 1px solid var(--line); border-radius: 1rem; color: var(--quiet); font-size: .75rem; font-weight: 500; vertical-align: middle; white-space: nowrap; }
.bad { color: var(--bad); }
.dots { margin: .8rem 0 .4rem; }
.standing { --own: var(--c0); display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 7fr) 7.5rem; gap: 1rem; align-items: center; }
.standing.won { --own: var(--good); }
.standing > svg { width: 100%; height: 100%; min-height: 3.3rem; contain: size; overflow: visible; }
.who { display: flex; align-items: center; gap: .8rem; padding: .2rem 0; line-height: 1.3; }
.who img { width: 6.2rem; border-radius: 6px; }
.who small, .figure small, td small, th small { display: block; }
.figure { font-size: 1.1rem; font-weight: 600; line-height: 1.25; text-align: right; }
.dot { fill: var(--own); opacity: .3; }
.mean { fill: var(--own); stroke: var(--card); stroke-width: 2; }
.interval { stroke: var(--own); stroke-width: 5; stroke-linecap: round; }
.ends { display: flex; justify-content: space-between; gap: 1rem; margin: 0; }
.split, .beside { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(28rem, 100%), 1fr)); gap: 0 2.5rem; }
.beside ul { margin: .6rem 0; padding-left: 1.1rem; } li { margin: .35rem 0; }
.chart { padding: 0 .8rem 0 4.6rem; }
.chart > svg, .axis { display: block; width: 100%; overflow: visible; }
.legend { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 1.1rem; margin: .8rem 0 .4rem; font-size: .9rem; }
.chart .legend { margin-left: -4.6rem; }
.key::before { content: ''; display: inline-block; width: 1rem; height: 4px; margin: 0 .35rem .2rem 0; border-radius: 2px; background: var(--own); }
text { fill: var(--quiet); font-size: 12px; text-anchor: end; } .axis text { text-anchor: middle; }
.grid { stroke: var(--line); } .zero { stroke: var(--light); }
.line { fill: none; stroke: var(--own); stroke-width: 2; stroke-linejoin: round; stroke-linecap: round; vector-effect: non-scaling-stroke; }
.thin .line, .light .line { stroke-width: 1.2; } .raw .line { stroke-dasharray: 5 4; }
.faint .line { stroke-width: 1; } .faint { opacity: .45; } .key.faint { opacity: 1; } .key.faint::before { height: 1px; }
.band { fill: var(--own); opacity: .16; }
.tip { fill: var(--ink); opacity: 0; } .tip:hover { opacity: .08; }
.strip rect { fill: var(--own); stroke: var(--card); stroke-width: .7; }
.gallery { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(15rem, 45%), 1fr)); gap: .5rem .7rem; }
figure { margin: 0; } figure img { display: block; width: 100%; border-radius: 6px; }
.ramp { display: inline-block; width: 5rem; height: .6rem; border-radius: 3px; }
.scroll { margin: .7rem 0 .3rem; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .93rem; line-height: 1.3; }
th, td { padding: .45rem 1rem .45rem 0; border-bottom: 1px solid var(--line); text-align: left; }
td, th small { white-space: nowrap; } th { overflow-wrap: normal; }
td small, th small { font-size: .78rem; }
tbody th { min-width: 7.5rem; }
thead th { color: var(--quiet); font-size: .82rem; font-weight: 600; vertical-align: bottom; }
tbody tr:last-child > * { border: 0; }
.prose { white-space: normal; overflow-wrap: normal; }
.meter { position: relative; display: inline-block; width: 4.5rem; height: .55rem; margin-right: .5rem; border-radius: 3px; background: var(--line); }
.meter i { display: block; height: 100%; border-radius: 3px; background: var(--c0); }
.meter b { position: absolute; top: -3px; bottom: -3px; width: 2px; background: var(--ink); }
summary { cursor: pointer; } summary h3 { display: inline; margin-right: .8rem; }
details.card:not([open]) { margin: .4rem 0; padding-block: .55rem; }
@media (max-width: 40rem) {
  .card { padding: .9rem; } .who img { display: none; } .verdict h2 { font-size: 1.6rem; }
  .standing { grid-template-columns: minmax(0, 3fr) minmax(0, 5fr) 5.5rem; gap: .5rem; }
}
@media print {
  :root { background: none; font-size: 12px; print-color-adjust: exact; } nav { display: none; }
  .verdict, .chart, figure, tr, .dots { break-inside: avoid; } details::details-content { content-visibility: visible; }
}`;
