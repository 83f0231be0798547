#include "relane/relane.h"

const char* relane_version() { return RELANE_VERSION; }
