package io.ringcache.routing;

/** A read under way. Call it on its sink's event loop, from within the sink's methods too. */
public interface Transfer {
  /** Starts it, or tells it that the sink wants data again. Calling it needlessly does no harm. */
  void resume();

  /** Gives it up. The sink hears no more. */
  void cancel();
}
