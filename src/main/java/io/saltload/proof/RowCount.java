package io.saltload.proof;

import io.saltload.internal.layout.KeyRange;
import io.saltload.internal.layout.Regions;
import io.saltload.internal.layout.TableLayout;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts every row of a table. */
public final class RowCount {
  private RowCount() {}

  /** Only a stored layout makes a misplaced row a mismatch. */
  public static Verdict of(ScanJobs scans, @Nullable TableLayout layout) throws IOException {
    Regions regions = scans.regions();
    ScanSpec spec =
        new ScanSpec(
            scans.format,
            regions.plan(),
            0,
            List.of(),
            layout == null ? null : layout.keys(),
            null);
    Findings found =
        scans.find(
            "count",
            CountMapper.class,
            spec,
            scans.byRegion(regions, List.of(KeyRange.ALL), regions.plan().regions()));
    boolean wrong = found.misplaced > 0 && layout != null && layout.isStored();
    return new Verdict(
        regions,
        found,
        wrong
            ? found.misplaced
                + " row(s) do not have the salt that their key should have; get cannot find them."
                + " Look for a writer that salts in another way"
            : null);
  }
}
