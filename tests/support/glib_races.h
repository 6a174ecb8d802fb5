/* `make races` puts this before every file. ThreadSanitizer cannot see GLib's locks, which are bare
 * futexes, so it is told of each. */
#if __has_include(<glib.h>)

#define g_mutex_lock told_mutex_lock
#define g_mutex_unlock told_mutex_unlock
#define g_cond_wait told_cond_wait
#define g_cond_wait_until told_cond_wait_until
#define g_async_queue_push told_queue_push
#define g_async_queue_pop told_queue_pop
#define g_async_queue_timeout_pop told_queue_timeout_pop

#include <glib.h>
#include <sanitizer/tsan_interface.h>

void real_lock(GMutex *lock) __asm__("g_mutex_lock");
void real_unlock(GMutex *lock) __asm__("g_mutex_unlock");
void real_wait(GCond *changed, GMutex *lock) __asm__("g_cond_wait");
gboolean real_wait_until(GCond *changed, GMutex *lock, gint64 end_us) __asm__("g_cond_wait_until");
void real_push(GAsyncQueue *queue, void *item) __asm__("g_async_queue_push");
void *real_pop(GAsyncQueue *queue) __asm__("g_async_queue_pop");
void *real_timeout_pop(GAsyncQueue *queue, guint64 wait_us) __asm__("g_async_queue_timeout_pop");

__attribute__((weak)) void told_mutex_lock(GMutex *lock)
{
    real_lock(lock);
    __tsan_acquire(lock);
}

__attribute__((weak)) void told_mutex_unlock(GMutex *lock)
{
    __tsan_release(lock);
    real_unlock(lock);
}

__attribute__((weak)) void told_cond_wait(GCond *changed, GMutex *lock)
{
    __tsan_release(lock);
    real_wait(changed, lock);
    __tsan_acquire(lock);
}

__attribute__((weak)) gboolean told_cond_wait_until(GCond *changed, GMutex *lock, gint64 end_us)
{
    __tsan_release(lock);
    const gboolean signalled = real_wait_until(changed, lock, end_us);
    __tsan_acquire(lock);
    return signalled;
}

__attribute__((weak)) void told_queue_push(GAsyncQueue *queue, void *item)
{
    __tsan_release(queue);
    real_push(queue, item);
}

__attribute__((weak)) void *told_queue_pop(GAsyncQueue *queue)
{
    void *item = real_pop(queue);
    __tsan_acquire(queue);
    return item;
}

__attribute__((weak)) void *told_queue_timeout_pop(GAsyncQueue *queue, guint64 wait_us)
{
    void *item = real_timeout_pop(queue, wait_us);
    if (item)
        __tsan_acquire(queue);
    return item;
}

#endif
