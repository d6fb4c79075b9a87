package io.saltload.proof;

import static java.util.stream.Collectors.toList;

import io.saltload.internal.key.ByteText;
import io.saltload.internal.layout.Regions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A region and the rows counted in it. Its fields are part of the JSON result. */
public final class RegionRows {
  public final String start;
  public final String end;
  public final String server;
  public final long rows;

  public RegionRows(String start, String end, String server, long rows) {
    this.start = start;
    this.end = end;
    this.server = server;
    this.rows = rows;
  }

  /** Adds two lists up. A region that has split between them stands beside its daughters. */
  public static List<RegionRows> sum(List<RegionRows> a, List<RegionRows> b) {
    Map<List<String>, RegionRows> sums = new LinkedHashMap<>();
    Stream.concat(a.stream(), b.stream())
        .forEach(
            region ->
                sums.merge(
                    List.of(region.start, region.end),
                    region,
                    (earlier, later) ->
                        new RegionRows(
                            later.start, later.end, later.server, earlier.rows + later.rows)));
    return List.copyOf(sums.values());
  }

  public static List<RegionRows> of(Regions regions, Tally tally) {
    return IntStream.range(0, regions.plan().regions())
        .mapToObj(
            i ->
                new RegionRows(
                    ByteText.print(regions.plan().range(i).start()),
                    ByteText.print(regions.plan().range(i).end()),
                    regions.server(i),
                    tally.rowsIn(i)))
        .collect(toList());
  }
}
