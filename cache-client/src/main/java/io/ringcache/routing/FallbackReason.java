package io.ringcache.routing;

/** Why a leg was not served by its owner's cache. */
public enum FallbackReason {
  OWNER_OFFLINE,
  OWNER_UNREACHABLE,
  NO_WORKERS,
  DISK_ERROR
}
