#pragma once

namespace hone::cli::reporting {

inline constexpr const char* style = R"css(
:root{color-scheme:light dark;--page:#f3f4f6;--card:#fff;--ink:#1a202b;--soft:#5d6776;
--line:#e2e5ea;--chip:#eff1f4;--other:#8fa1b9;--winner:#0a8560;--baseline:#b86a00;
--general:#7552cc;--bad:#c43434;--link:#1d5fc2;--warn:#fff3d6}
@media screen and (prefers-color-scheme:dark){:root{--page:#0f1217;--card:#181c23;--ink:#e5e8ee;
--soft:#9aa4b3;--line:#2b323d;--chip:#252b35;--other:#6b7f9c;--winner:#3ccf9d;--baseline:#f0a941;
--general:#ad92f7;--bad:#ff7d7d;--link:#7fb2ff;--warn:#3b2e10}}
*{box-sizing:border-box}
body{margin:0;background:var(--page);color:var(--ink);
font:15px/1.5 -apple-system,"Segoe UI",Roboto,"Liberation Sans",Arial,sans-serif}
main{max-width:1140px;margin:auto;padding:16px 20px 48px}
h1,footer{font-size:13px;font-weight:600;color:var(--soft);margin:0 2px 10px}
h2{font-size:26px;line-height:1.25;margin:0 0 2px}
h3{font-size:17px;margin:30px 0 8px}
h4{font-size:14px;margin:0 0 4px}
h2,p,li,summary,code,pre,.wide,.text,.sides td{overflow-wrap:anywhere}
p{margin:10px 0}header p{margin:0}header .soft{font-size:13px}
a{color:var(--link);text-decoration:none}a:hover{text-decoration:underline}
code,pre,.message{font:12.5px/1.5 ui-monospace,Menlo,Consolas,"Liberation Mono",monospace}
code{background:var(--chip);border-radius:4px;padding:1px 4px}
td code,th code,.guard code,.note code,.shared code,li code{display:inline-block;padding:0 4px;margin:1px 0}
b code{font-weight:700}
pre{background:var(--chip);border-radius:6px;padding:9px 12px;margin:4px 0;white-space:pre-wrap}
.message{white-space:pre-wrap}
.pin{user-select:all;-webkit-user-select:all}.pin span{display:inline-block}
article,nav{background:var(--card);border:1px solid var(--line);border-radius:10px;
padding:22px 26px;margin-bottom:20px}
.many article{content-visibility:auto;contain-intrinsic-size:auto 1800px}
.many .program{contain-intrinsic-size:auto 500px}
.soft,.note,.label,figcaption,dt{color:var(--soft)}
.note,.label,figcaption,dt,.legend{font-size:13px}
.label{margin:12px 0 0}
.figures{display:flex;flex-wrap:wrap;gap:10px 0;margin:18px 0 14px}
.figures div{flex:1 1 130px;border-left:2px solid var(--line);padding:0 12px;white-space:nowrap}
.figures dd{margin:0;font-size:24px;font-weight:600;line-height:1.25}
.figures .lead{border-color:var(--winner);color:var(--winner)}
.guard,.warning{border-left:3px solid var(--general);padding:2px 12px}
.warning{border-color:var(--baseline);background:var(--warn);padding:10px 14px;margin:14px 0}
table{border-collapse:collapse;width:100%;font-size:13.5px;font-variant-numeric:tabular-nums}
nav table,.sides{margin-top:10px}
td,th{padding:4px 7px;border-bottom:1px solid var(--line);text-align:right;white-space:nowrap;
font-weight:400}
thead th{color:var(--soft);font-size:12.5px}
tbody th,.wide,.text{text-align:left}.wide,.text{white-space:normal}
td.wide{width:46%}.axes .bar{width:12%}
.axes td.wide{width:39%;padding-left:18px}.axes th.wide{padding-left:18px}
.program .bar{width:12%}.size>*{color:var(--soft)}.size .wide{padding-left:24px}
nav .wide a{font-weight:600}
.k,.d{color:var(--soft)}.t{font-weight:600}.kept .t{font-weight:400;color:var(--soft)}
.bar{width:19%;min-width:70px}
.bar svg{display:block;width:100%;height:14px;overflow:visible}
.bar rect{fill:var(--tone,var(--other));rx:2px}
.bar line{stroke:var(--ink);stroke-width:14;stroke-opacity:.7}
.bar .one{stroke:var(--soft);stroke-width:1}
.winner,.gain{--tone:var(--winner)}.baseline{--tone:var(--baseline)}.general{--tone:var(--general)}
.tag{font-size:11.5px;color:var(--card);background:var(--tone,var(--soft));border-radius:9px;
padding:1px 7px;white-space:nowrap}
summary{cursor:pointer;color:var(--link);font-size:13.5px;padding:6px 0}
.rejected{border-left:3px solid var(--bad);padding:0 12px;margin:8px 0}
.rejected summary{color:inherit}.rejected summary b{margin-right:8px}
.shared{display:block;color:var(--soft)}
ul{margin:4px 0;padding-left:20px}
.legend{margin:0 0 10px}.legend span{display:inline-block;margin-right:16px}
.symbol{width:15px;height:15px;vertical-align:-3px;margin-right:4px}
.charts{display:grid;grid-template-columns:1fr 1fr;gap:18px 36px}
figure{margin:0}
.chart{display:block;width:100%}
.chart text{font-size:11px;fill:var(--soft);text-anchor:middle}
.chart .end text{text-anchor:end}.chart .bad{fill:var(--bad)}
circle{fill:var(--other);fill-opacity:.6}
path{fill:var(--tone,none);stroke:var(--card);stroke-width:1.2}
.grid{stroke:var(--line);stroke-width:1}.axis{stroke:var(--soft);stroke-width:1}
.cross{stroke:var(--bad);stroke-width:1.6}
.limit{stroke:var(--bad);stroke-dasharray:4 3}.beyond{fill:var(--bad);fill-opacity:.07}
.scroll{overflow-x:auto}
.sides td,.sides th{text-align:left;white-space:normal}.sides td{min-width:110px}
.sides tbody th{color:var(--soft);width:20%}.sides thead a{font-size:14px;font-weight:600}
.sides .group th{color:var(--ink);font-weight:600;padding-top:16px}
.differs td{font-weight:600;background:var(--warn)}
.up{position:fixed;right:14px;bottom:14px;background:var(--card);border:1px solid var(--line);
border-radius:16px;padding:4px 12px;font-size:13px}
@media screen and (min-width:1060px){.of3{grid-template-columns:1fr 1fr 1fr;column-gap:20px}
.of3 text{font-size:14px}}
@media screen and (max-width:760px){
main{padding:10px 8px 48px}article,nav{padding:14px}h2{font-size:21px}
.charts{grid-template-columns:1fr}.chart{max-width:520px}.chart text{font-size:13px}
.rows thead{display:none}.rows,.rows tbody{display:block}
.rows tr{display:flex;flex-wrap:wrap;align-items:center;gap:1px 10px;padding:7px 0;
border-bottom:1px solid var(--line)}
.rows td,.rows th{border:0;padding:0}
.rows .wide,.axes td.wide{width:auto;flex:1 1 88%;padding:0}.rows td.bar{width:100%}
.rows td::before{color:var(--soft)}
.d::before{content:"spread "}.e::before{content:"error "}.r::before{content:"registers "}
.s::before{content:"spill B "}.o::before{content:"occupancy "}.h::before{content:"shared B "}
.v::before{content:"variants "}[data-name]::before{content:attr(data-name) " "}}
@media print{
*{print-color-adjust:exact;-webkit-print-color-adjust:exact}
body{background:none;font-size:12px}main{max-width:none;padding:0}
table{font-size:10.5px}code,pre,.message,thead th{font-size:9.5px}td,th{padding:3px 4px}
.note,figcaption{font-size:10px}
article,nav{border:0;padding:0}.many article{content-visibility:visible}
article+article{break-before:page}h2,h3,.legend{break-after:avoid}
tr,figure,pre,.rejected{break-inside:avoid}
.up,details:not([open]):not(.rejected){display:none}}
)css";

}  // namespace hone::cli::reporting
