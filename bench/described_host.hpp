#pragma once

#include "relane/relane.hpp"

namespace relane {

/// A desktop GPU as its embedder would describe it: one that flushes denormals unasked.
inline Host described_host() {
  Host host{.buffer_offset_alignment = 64};
  for (const Feature feature : all_features()) host.features.add(feature);
  for (const Feature lacking :
       {Feature::DenormPreserve32, Feature::DenormFlush32, Feature::DenormPreserve64,
        Feature::KeepsDenormals32, Feature::ExactDivide, Feature::QuadControl}) {
    host.features.remove(lacking);
  }
  return host;
}

}  // namespace relane
