// A switch in a loop, for 2 million agents.
#include "../../tests/roundtrip/behaviour_script.comp"
//! groups = (32768,)
//! Agents = tiled(uints(4096, 1000), 1024)
