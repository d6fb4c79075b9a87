package io.saltload.ledger;

import static io.saltload.ledger.StoredJson.array;
import static io.saltload.ledger.StoredJson.base64;
import static io.saltload.ledger.StoredJson.bytes;
import static io.saltload.ledger.StoredJson.count;
import static io.saltload.ledger.StoredJson.list;
import static io.saltload.ledger.StoredJson.parse;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.saltload.internal.layout.SplitPlan;
import io.saltload.proof.BucketSum;
import io.saltload.proof.LoadDigest;
import io.saltload.proof.RegionRows;
import io.saltload.proof.Spread;
import io.saltload.proof.Timeline;
import java.net.URI;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;

/**
 * A {@link LoadDetail} as stored JSON, under its record's format. The names here are the format.
 */
public final class DetailCodec {
  private DetailCodec() {}

  public static byte[] encode(LoadDetail detail) {
    JsonObject partitions = new JsonObject();
    partitions.add("splits", array(splitsOf(detail.digest.partitions), StoredJson::base64));
    JsonObject evidence = new JsonObject();
    evidence.addProperty("folder", detail.digest.folder().toUri().toString());
    evidence.add("buckets", array(detail.digest.buckets, DetailCodec::bucketJson));
    evidence.add("partitions", partitions);
    JsonObject json = new JsonObject();
    json.add("evidence", evidence);
    json.add("regions", array(detail.spread.regions, DetailCodec::regionJson));
    json.add("timeline", timelineJson(detail.spread.timeline));
    return json.toString().getBytes(UTF_8);
  }

  public static LoadDetail decode(byte[] stored) {
    JsonObject json = parse(stored);
    JsonObject evidence = json.getAsJsonObject("evidence");
    return new LoadDetail(
        new LoadDigest(
            new Path(URI.create(evidence.get("folder").getAsString())),
            list(evidence, "buckets", bucket -> bucket(bucket.getAsJsonObject())),
            SplitPlan.of(
                list(evidence.getAsJsonObject("partitions"), "splits", StoredJson::bytes))),
        new Spread(
            list(json, "regions", region -> region(region.getAsJsonObject())),
            timeline(json.getAsJsonObject("timeline"))));
  }

  private static List<byte[]> splitsOf(SplitPlan plan) {
    return IntStream.range(1, plan.regions())
        .mapToObj(i -> plan.range(i).start())
        .collect(toList());
  }

  private static JsonElement bucketJson(BucketSum bucket) {
    JsonObject json = new JsonObject();
    json.addProperty("rows", bucket.rows);
    json.addProperty("cells", bucket.cells);
    json.addProperty("digest", bucket.digest);
    json.add("firstKey", base64(bucket.firstKey()));
    json.add("lastKey", base64(bucket.lastKey()));
    return json;
  }

  private static BucketSum bucket(JsonObject json) {
    BucketSum bucket = new BucketSum();
    bucket.add(
        bytes(json.get("firstKey")),
        bytes(json.get("lastKey")),
        count(json, "rows"),
        count(json, "cells"),
        count(json, "digest"));
    return bucket;
  }

  private static JsonElement regionJson(RegionRows region) {
    JsonObject json = new JsonObject();
    json.addProperty("start", region.start);
    json.addProperty("end", region.end);
    json.addProperty("server", region.server);
    json.addProperty("rows", region.rows);
    return json;
  }

  private static RegionRows region(JsonObject json) {
    return new RegionRows(
        json.get("start").getAsString(),
        json.get("end").getAsString(),
        json.get("server").getAsString(),
        count(json, "rows"));
  }

  private static JsonElement timelineJson(Timeline timeline) {
    JsonArray rows = new JsonArray();
    IntStream.range(0, timeline.bins()).forEach(bin -> rows.add(timeline.rows(bin)));
    JsonObject json = new JsonObject();
    json.addProperty("width", timeline.width());
    json.addProperty("firstBin", timeline.start(0) / timeline.width());
    json.add("rows", rows);
    return json;
  }

  private static Timeline timeline(JsonObject json) {
    return Timeline.of(
        count(json, "width"),
        count(json, "firstBin"),
        list(json, "rows", JsonElement::getAsLong).stream().mapToLong(Long::longValue).toArray());
  }
}
