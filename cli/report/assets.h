/* page.html, style.css and the scripts of this folder, which mk/report.mk puts in the executable.
 */
#ifndef CLI_REPORT_ASSETS_H
#define CLI_REPORT_ASSETS_H

#include "base/text/str.h"

extern const Str report_page, report_style, report_script;

#endif
