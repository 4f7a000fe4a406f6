package io.ringcache.operator.spec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.fabric8.kubernetes.api.model.Condition;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the operator last saw, and all that it remembers. A figure that it does not know is absent.
 *
 * @param mounts a fingerprint of each mount that the operator added, by its name
 */
@RegisterForReflection
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record ClusterStatus(
    List<Condition> conditions,
    @Nullable Integer desiredWorkers,
    @Nullable Integer onlineWorkers,
    @Nullable String imbalance,
    List<Departure> departures,
    Map<String, String> mounts) {
  public static final ClusterStatus NONE =
      new ClusterStatus(List.of(), null, null, null, List.of(), Map.of());

  /** A worker pod on its way out. The times are RFC 3339. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Departure(String pod, String since, @Nullable String offlineSince) {}

  public ClusterStatus {
    // A server-side apply may leave out what is empty.
    conditions = conditions == null ? List.of() : conditions;
    departures = departures == null ? List.of() : departures;
    mounts = mounts == null ? Map.of() : mounts;
  }
}
